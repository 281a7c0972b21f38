"""Recorded drives: the record that every reader gives, and the tables and keys that make a scenario of one."""
