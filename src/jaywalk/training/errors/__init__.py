"""Fits the surrogate's error model, to a simulated stack or to a real detector's logs."""
