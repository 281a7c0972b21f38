description: No hazard. A jogger and a cyclist keep beside the lane, and cars drive in the next one.
extends: _street
parameters:
  spare: {uniform: [0.8, 1.4], min: 0.6, max: 3, about: "metres from the ego's side to theirs"}
derived: {due: 7, side: $(-1.815 / 2 - spare - 0.28)}
road: {lanes: 2, parking: right}
actors:
  jogger: {kind: adult, at: {s: $(way / 4), d: $side}, kph: 8}
  cyclist: {kind: cyclist, at: {s: $(way / 3 + 6), d: $side}, kph: 14}
  slow car: {kind: car, at: {s: $(way / 4), d: $lane_width}, kph: $(0.6 * ego_kph)}
