"""Runs scripts and stories: it decides when each event fires, and applies the event's action to its actor."""
