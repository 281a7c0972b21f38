description: Euro NCAP CBNA. A cyclist crosses from the right at 15 km/h, hidden until 17 m from the ego's path.
extends: ncap/_junction
parameters:
  impact: {min: 0, max: 100}
derived:
  side: -1
  target_kph: 15
  way: $(middle + 0.41)
  start: 24
  steady: 17
  hidden_until: 17
  to_cars: 1
  cars: $(way - 0.25 - to_cars)
actors:
  # `start` is that of the rear wheel, and the crank is what is aimed at.
  target:
    kind: cyclist
    size: [1.89, 0.5, 1.2]
    at: {s: $way, d: $(side * (start - 0.605))}
    heading_deg: $(-90 * side)
    script:
      - when: {meet: {impact: $(50 - side * (impact - 50)), reference: 0.015}}
        do: {kph: $target_kph, run_up: $(start - steady - 0.62 - side * offset)}
  small car:
    kind: car
    size: [4.316, 1.79, 1.48]
    at: {s: $(cars - 1.79 / 2), d: $(side * (hidden_until + 6.796))}
    heading_deg: $(90 * side)
  large car:
    kind: car
    size: [4.418, 1.82, 1.533]
    at: {s: $(cars - 1.82 / 2), d: $(side * (hidden_until + 4.418 / 2))}
    heading_deg: $(90 * side)
