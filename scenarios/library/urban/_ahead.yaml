# Somebody is ahead, in or beside the ego's lane. It gets out of the way in the end, so that the goal can be reached.
extends: _street
parameters:
  offset: {uniform: [-1.3, 1.3], min: -3, max: 3, about: "metres left of the middle of the ego's lane"}
  radius: {choice: [-900, 700, 3000], test: {choice: [-650, 1100, -2000]}}
duration: 40
road: {length: $(speed * 12 + 200)}
ego: {distance: $(speed * (due + 4))}
