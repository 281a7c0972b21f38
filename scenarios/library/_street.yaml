# A town street whose train and test splits share no lane width, pavement or bend, and differ in crowds and manners.
extends: _weather
parameters:
  ego_kph: {uniform: [28, 48], min: 10, max: 130, test: {uniform: [30, 52]}}
  lane_width: {choice: [3.0, 3.5], min: 2.8, max: 4.5, test: {choice: [3.25, 3.75]}}
  pavement: {choice: [3, 4], min: 3, max: 8, test: {choice: [3.5, 4.5]}}
  radius: {choice: [-400, 300, 3000], test: {choice: [-250, 500, -2000]}}
  crowd: {choice: [4, 10], min: 0, max: 200, test: {choice: [7, 14]}}
derived:
  speed: $(ego_kph / 3.6)
  edge: $(lane_width / 2)
  # An ego that never brakes gets to the scene after `due` seconds.
  due: 5
  way: $(speed * due)
duration: 30
road: {kind: curve, radius: $radius, length: $(way + 150), lane_width: $lane_width, pavement_width: $pavement}
ego: {kph: $ego_kph, start: 40, distance: $(way + 14)}
background: {walkers: $crowd, traffic: 3}
