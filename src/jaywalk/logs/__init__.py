"""Tracking and replaying recorded logs, and scoring them against their labels."""
