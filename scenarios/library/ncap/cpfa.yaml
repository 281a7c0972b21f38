description: Euro NCAP CPFA. An adult runs in from the left at 8 km/h.
extends: ncap/_crossing
derived: {target_kph: 8, run_up: 1.5}
actors:
  target: {at: {d: 6}, heading_deg: -90}
