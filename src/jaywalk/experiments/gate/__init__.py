"""The safety gate: a change against a stored study, on paired episodes."""
