description: Euro NCAP CCRs. A car stands in the ego's path.
extends: ncap/_following
derived:
  target_kph: 0
  final_kph: $target_kph
  gap: $(speed * 5 - bumper - 0.6835)
ego: {distance: "$(min(speed * 25, 800))"}
actors:
  target:
    kind: car
    size: [4.023, 1.712, 1.427]
    at: {s: $(gap + 4.023 / 2), d: $offset}
    kph: $target_kph
