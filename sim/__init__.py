"""The simulators, the actors' behaviours and the ground truth."""
