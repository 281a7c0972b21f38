"""Explains a system that does not repeat itself, from repeated reruns."""
