description: A vehicle in the next lane stops for a walker, and hides it from the ego.
extends: urban/_crosser
parameters:
  hider: {choice: [car, van], test: {choice: [van, car, car]}}
  gap: {uniform: [1, 3], min: 0.6, max: 10, about: "metres between the walker and the vehicle"}
derived:
  due: 7
  start: $(-edge - lane_width - 0.7)
  far_side: $(edge + 2 * lane_width + 1.5)
road: {lanes: 2}
ego: {lane: 1}
actors:
  hider:
    kind: $hider
    at: {s: $(way - gap - 2.7 - 12), d: $(-lane_width)}
    kph: 25
    script: [{do: {kph: 0, run_up: 12}}]
