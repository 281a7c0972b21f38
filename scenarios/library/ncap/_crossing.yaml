extends: ncap/_test
parameters:
  impact: {min: 0, max: 100, about: "percent of the ego's width, from the side the target comes from"}
derived:
  lead_seconds: 6
  way: $(speed * lead_seconds - bumper)
  target_kph: 5
  run_up: 1
  reference: -0.06
ego: {distance: $(way + 14)}
actors:
  target:
    kind: adult
    size: [0.6, 0.5, 1.8]
    at: {s: $way, d: -4}
    heading_deg: 90
    script:
      - when: {meet: {impact: $impact, reference: $reference}}
        do: {kph: $target_kph, run_up: $run_up}
