description: A slower car cuts in from the next lane.
extends: urban/_ahead
parameters:
  ego_kph: {uniform: [40, 75], min: 35, test: {uniform: [45, 80]}}
  offset: {uniform: [-0.5, 0.8]}
  slower_kph: {uniform: [12, 28], min: 5, max: 35}
  seconds_ahead: {uniform: [1.5, 3], min: 0.3, max: 5, about: "time to collision as it begins"}
  change_seconds: {uniform: [1.5, 3], min: 0.8, max: 8, test: {uniform: [1.2, 2.6]}}
  who: {choice: [car, car, van]}
road: {lanes: 2}
actors:
  cutter:
    kind: $who
    at: {s: $(slower_kph / 3.6 * due + 2.4), d: $lane_width}
    kph: $(ego_kph - slower_kph)
    script:
      - when: {time: $(due - seconds_ahead)}
        do: {lane: {by: -1}, shift: $offset, shift_seconds: $change_seconds}
      - when: {time: $(due + 2)}
        do: {kph: $(ego_kph + 5)}
