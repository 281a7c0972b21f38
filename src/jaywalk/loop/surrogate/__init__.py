"""A model of a stack's detection and localization errors, which stands in for its sensors and networks."""
