description: In thick fog, a child or an adult crosses between parked cars.
extends: urban/_crosser
parameters:
  fog: {value: null, uniform: [0.5, 0.9], test: {uniform: [0.6, 1]}}
  who: {choice: [adult, child]}
  gap: {uniform: [1.5, 4], min: 0.5, max: 10, about: "metres between the walker and the car before it"}
derived: {due: 6, start: $(-edge - 2.8), far_side: $(edge + lane_width + 3.7)}
road: {parking: both}
actors:
  walker: {kind: $who}
  hider: {kind: car, at: {s: $(way - gap - 2.3), d: $(-edge - 1.1)}}
background: {parked: 0.5}
