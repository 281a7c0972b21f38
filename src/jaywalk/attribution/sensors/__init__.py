"""Explains an agent that reads the sensors itself, by changing the world that they show."""
