description: A town street full of parked cars, traffic, cyclists and people, some of whom cross.
extends: _weather
parameters:
  ego_kph: {value: 30, min: 5, max: 80}
duration: 40
road: {length: 320, lanes: 2, lane_width: 3.25, parking: both, crossings: [150]}
ego: {kph: $ego_kph, start: 80, distance: 110}
background:
  parked: 0.35
  traffic: 10
  cyclists: 2
  walkers: 32
  crossers: 4
  temperament: {gap: 5, hesitate: 0.2, turn_back: 0.2}
