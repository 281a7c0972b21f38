"""The records that pass between stages, and the tools that every other package shares."""
