# A walker is timed to be hit by an ego that never brakes.
extends: _street
parameters:
  walk_kph: {uniform: [4, 7], min: 3.5, max: 15, test: {uniform: [4.5, 8]}}
  impact: {uniform: [15, 85], min: -100, max: 200, about: "percent of the ego's width at which an unbraked ego hits"}
derived:
  start: $(-edge - 1)
  far_side: $(edge + lane_width + 1.5)
actors:
  walker:
    kind: adult
    at: {s: $way, d: $start}
    path: [{s: $way, d: $far_side}]
    script:
      - when: {meet: {impact: $impact}}
        do: {kph: $walk_kph}
