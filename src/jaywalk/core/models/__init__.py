"""Finding, loading and running trained models."""
