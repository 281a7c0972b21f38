# A run starts 4 s before the impact, and the dark has no street lamps.
derived: {lead_seconds: $(4 + (bumper + 0.25) / speed)}
weather: {street_lamps: false}
