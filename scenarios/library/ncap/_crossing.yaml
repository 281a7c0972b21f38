# A pedestrian target crosses in front of the ego on a proving ground. Its start is timed from the unbraked run,
# so every agent gets the same test.
extends: _weather
parameters:
  ego_kph: {value: 40, min: 5, max: 130}
  impact: {value: 50, min: 0, max: 100, about: "percent of the ego's width, from the side the target comes from"}
duration: 25
road: {length: 400, scenery: open, markings: false, lane_width: 8}
ego: {kph: $ego_kph, start: 20, distance: $(ego_kph / 3.6 * 6 + 10)}
actors:
  target:
    kind: adult
    size: [0.6, 0.5, 1.8]
    at: {s: $(ego_kph / 3.6 * 6), d: -4}
    heading_deg: 90
    script:
      - when: {meet: {impact: $impact, reference: -0.06}}
        do: {kph: 5, run_up: 1}
