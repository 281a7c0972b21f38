"""Locators that give each image box a distance."""
