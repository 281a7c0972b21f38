description: At night, on a street without lamps, a walker crosses from the far side.
extends: urban/_crosser
parameters:
  ego_kph: {uniform: [40, 65], test: {uniform: [45, 70]}}
  light: {value: night}
derived: {due: 8, start: $(edge + lane_width + 0.6), far_side: $(-edge - 1.5)}
weather: {street_lamps: false}
background: {traffic: 0, walkers: $(round(crowd / 2))}
