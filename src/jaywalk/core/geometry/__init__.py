"""Coordinate frames, boxes and polylines."""
