"""Where it happens: simulators, actor behaviours and exact truth."""
