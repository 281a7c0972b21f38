"""Trains the networks that give image boxes their distance."""
