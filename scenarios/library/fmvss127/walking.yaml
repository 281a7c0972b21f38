description: FMVSS 127. An adult walks ahead in the ego's path at 5 km/h.
extends: ncap/_following
parameters:
  ego_kph: {min: 10}
  impact: {value: 25}
derived:
  final_kph: 5
ego: {distance: $(speed * 4 + 40)}
actors:
  target:
    kind: adult
    size: [0.6, 0.5, 1.8]
    at: {s: $((speed - final_kph / 3.6) * 4 + 0.3), d: $offset}
    kph: $final_kph
