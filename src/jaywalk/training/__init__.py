"""Training of the bundled networks and of error models."""
