"""Scored runs, their tables, and the folders that store results."""
