description: A crowded street in which people cross where they like, some without looking.
extends: _street
parameters:
  careless: {uniform: [0.1, 0.4], min: 0, max: 1, test: {uniform: [0.2, 0.5]}}
derived: {due: 9}
duration: 45
road: {parking: left}
background:
  walkers: $(crowd + 8)
  crossers: 8
  parked: 0.4
  temperament: {ignore: $careless, hesitate: 0.2, turn_back: 0.2}
