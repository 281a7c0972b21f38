"""Detectors, locators and trackers."""
