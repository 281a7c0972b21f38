"""Replays the errors that a log's detector made, in a closed loop that may depart from the log."""
