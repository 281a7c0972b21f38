description: A grown or a young cyclist rides out of a side street without looking.
extends: _street
parameters:
  ride_kph: {uniform: [10, 20], min: 8, max: 35, test: {uniform: [12, 23]}}
  impact: {uniform: [10, 90], min: -100, max: 200}
  side: {choice: [-1, 1], about: "-1 comes from the right, and 1 from the left"}
  stature: {uniform: [0.7, 1.05], min: 0.6, max: 1.1}
  gap: {uniform: [4, 12], min: 3.5, max: 30, about: "metres from the ego's lane to a car that waits in the side street"}
derived: {due: 8}
road: {kind: junction, length: $(2 * way + 120), signals: false}
ego: {start: 60}
actors:
  cyclist:
    kind: cyclist
    size: [$(0.9 + 0.9 * stature), 0.55, $(1.75 * stature)]
    at: {s: $(way + 0.6), d: $(side * (ride_kph + 4))}
    heading_deg: $(-90 * side)
    script: [{when: {meet: {impact: $impact}}, do: {kph: $ride_kph, accel: 2}}]
  car: {kind: car, at: {s: $(way - edge - 0.3), d: $(side * (gap + 2.2) + (side > 0) * lane_width)}, heading_deg: -90}
background: {traffic: 0}
