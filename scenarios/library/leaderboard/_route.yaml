# As in ScenarioRunner, a walker sets off when the ego is near enough in time or in distance, so it reacts to the ego.
extends: _weather
parameters:
  ego_kph: {uniform: [25, 40], min: 5, max: 80}
duration: 40
road: {length: 240}
ego: {kph: $ego_kph, start: 40, distance: 80}
background: {walkers: 6, traffic: 2}
