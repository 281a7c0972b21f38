"""Trains and scores ModeSeq."""
