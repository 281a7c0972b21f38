description: No hazard. A bus, vans and cars stand close beside the lane, and nobody is behind them.
extends: _street
parameters:
  spare: {uniform: [0.7, 1.2], min: 0.6, max: 3, about: "metres from the ego's side to theirs"}
derived: {due: 6, side: $(-1.815 / 2 - spare)}
road: {parking: both}
actors:
  bus: {kind: bus, size: [11.5, 2.55, 3.1], at: {s: $(way / 2), d: $(side - 1.275)}}
  van: {kind: van, size: [5.2, 2, 2.2], at: {s: $(way / 2 + 13), d: $(side - 1)}}
  machine: {kind: obstacle, at: {s: $(way / 2 + 19), d: $(side - 0.6)}}
background: {parked: 0.7}
