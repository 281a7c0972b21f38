"""Errors by stage and safety, computed from a finished recording."""
