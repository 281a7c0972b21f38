"""Near misses: hazards that are made of an ordinary recorded drive, by geometry and without any agent's result."""

SUITE = "suite.yaml"
