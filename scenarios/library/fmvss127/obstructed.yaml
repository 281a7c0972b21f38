description: FMVSS 127. A pedestrian crosses from behind two parked cars at 5 km/h.
extends: [ncap/cpnco, fmvss127/_run]
parameters:
  target: {value: adult, one_of: [adult, child]}
derived:
  half_width: $(0.25 if target == 'adult' else 0.149)
  reference: $(-0.06 if target == 'adult' else -0.0405)
actors:
  target:
    kind: $target
    size: [$(0.6 if target == 'adult' else 0.711), $(2 * half_width), $(1.8 if target == 'adult' else 1.154)]
