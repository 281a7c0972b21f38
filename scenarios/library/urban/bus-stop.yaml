description: A passenger steps out from in front of a bus at its stop.
extends: urban/_crosser
parameters:
  gap: {uniform: [0.7, 2.5], min: 0.5, max: 10, about: "metres between the walker and the bus"}
derived: {due: 5.5, start: $(-edge - 2.9)}
road: {parking: right}
actors:
  bus: {kind: bus, size: [11.5, 2.55, 3.1], at: {s: $(way - gap - 5.75), d: $(-edge - 1.2)}}
background: {parked: 0.3}
