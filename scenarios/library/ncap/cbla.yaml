description: Euro NCAP CBLA. A cyclist rides ahead in the ego's path at 15 km/h.
extends: ncap/cpla
parameters:
  ego_kph: {min: 20}
  target_kph: {value: 15}
derived: {run_up: $(6.2 if target_kph > 15 else 3.5), steady: 28, overhang: 0.34, length: 1.89}
actors:
  target: {kind: cyclist, size: [1.89, 0.5, 1.2]}
