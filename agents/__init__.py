"""Drivers that turn forecasts into controls."""
