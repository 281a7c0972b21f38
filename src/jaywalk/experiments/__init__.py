"""Many episodes at once: studies, sweeps, the safety gate and the failure search."""
