description: No rendering. The errors that an imported drive's own detector made feed PC3T and kinematic forecasts.
extends: fusion
detection: recorded
localization: recorded
tracking: {use: pc3t, whole_boxes: true}
