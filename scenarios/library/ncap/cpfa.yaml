description: Euro NCAP CPFA. An adult runs in from the left at 8 km/h.
extends: ncap/_crossing
actors:
  target:
    at: {d: 6}
    heading_deg: -90
    script:
      - when: {meet: {impact: $impact, reference: -0.06}}
        do: {kph: 8, run_up: 1.5}
