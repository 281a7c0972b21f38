"""Making the bundled weights."""
