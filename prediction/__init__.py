"""Forecasts of where tracks will go."""
