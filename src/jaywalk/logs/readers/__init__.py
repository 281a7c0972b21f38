"""Reads each format of log into a `DriveRecord`."""
