description: Euro NCAP CPLA. An adult walks ahead in the ego's path at 5 km/h.
extends: ncap/_following
parameters:
  ego_kph: {min: 10}
  target_kph: {value: 5, min: 1, max: 30}
derived:
  final_kph: $target_kph
  run_up: 1
  steady: 10
  overhang: 0.3
  length: 0.6
  lead_seconds: 6
  # The gap at which the target must set off, to be hit at the end of its steady stretch.
  trigger: $(ego_kph / target_kph * (2 * run_up + steady) - run_up - steady)
  gap: $(speed * lead_seconds + trigger - bumper - overhang)
ego: {distance: $(gap + run_up + steady + 40)}
actors:
  target:
    kind: adult
    size: [$length, 0.5, 1.8]
    at: {s: $(gap + length / 2), d: $offset}
    script:
      - when: {time: $((gap - trigger) / speed)}
        do: {kph: $target_kph, run_up: $run_up}
