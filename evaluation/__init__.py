"""The closed loop, and everything that reads the truth."""
