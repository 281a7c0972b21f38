"""The closed loop: its step, the perception pipeline, oracles, faults, the surrogate and the recording."""
