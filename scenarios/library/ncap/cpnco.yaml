description: Euro NCAP CPNCO. A child comes from behind two parked cars on the right at 5 km/h.
extends: ncap/_crossing
derived: {reference: -0.0405, half_width: 0.149}
actors:
  target: {kind: child, size: [0.711, 0.298, 1.154]}
  # The larger car's inner side is 1 m from the ego's. Each car ends 1 m short of what is in front of it.
  small car:
    kind: car
    size: [4.316, 1.79, 1.48]
    at: {s: $(way - half_width - 1 - 4.316 / 2), d: $(-1.815 / 2 - 1 - 1.82 / 2)}
  large car:
    kind: car
    size: [4.418, 1.82, 1.533]
    at: {s: $(way - half_width - 1 - 4.316 - 1 - 4.418 / 2), d: $(-1.815 / 2 - 1 - 1.82 / 2)}
