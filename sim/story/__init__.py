"""Runs scripts and stories: when each event fires, and what it then has its actor do."""
