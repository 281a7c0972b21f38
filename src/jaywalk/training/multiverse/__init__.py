"""Trains Multiverse, and the network that gives it scene classes."""
