"""Names a stage's mistakes of frames, axes, units and time, by undoing each and comparing with the ground truth."""
