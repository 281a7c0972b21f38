description: Two people pass each other closely at the kerb, and one of them walks on into the road.
extends: urban/_crosser
parameters:
  slant: {uniform: [2, 5], min: 0.5, max: 10, about: "metres along the road in which the walker crosses the ego's lane", test: {uniform: [3, 6]}}
derived: {due: 8.5, start: $(-edge - 2.4), meeting: $(way - slant * (edge + 0.7) / lane_width)}
actors:
  walker:
    at: {s: $(way + slant * start / lane_width)}
    path: [{s: $(way + slant * far_side / lane_width), d: $far_side}]
  twin:
    kind: adult
    at: {s: $(meeting - 4.5), d: $(-edge - 0.7)}
    script:
      - do:
          arrive:
            at: {s: $(meeting - 0.55), d: $(-edge - 0.7)}
            other: walker
            other_at: {s: $meeting, d: $(-edge - 0.7)}
            kph: $walk_kph
            steady: 1
