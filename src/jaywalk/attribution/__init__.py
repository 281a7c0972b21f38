"""Finds which perception error caused a crash, by rerunning the episode with stages repaired."""
