description: A child runs into the street from between parked vehicles.
extends: _weather
parameters:
  ego_kph: {uniform: [30, 45], min: 5, max: 100}
  child_kph: {uniform: [6, 10], min: 3, max: 20}
  impact: {uniform: [25, 75], min: -100, max: 200, about: "percent of the ego's width at which an unbraked ego hits"}
  gap: {uniform: [0.8, 2.5], min: 0.5, max: 10, about: "metres between the child and the vehicle that hides it"}
  hider: {choice: [car, car, van]}
duration: 20
road: {length: 260, parking: both}
ego: {kph: $ego_kph, start: 40, distance: $(ego_kph / 3.6 * 4.5 + 8)}
actors:
  child:
    kind: child
    at: {s: $(ego_kph / 3.6 * 4.5), d: -4.6}
    path: [{s: $(ego_kph / 3.6 * 4.5), d: 9}]
    script:
      - when: {meet: {impact: $impact}}
        do: {kph: $child_kph}
  hider:
    kind: $hider
    at: {s: $(ego_kph / 3.6 * 4.5 - gap - 2.6), d: -2.85}
  second car:
    kind: car
    at: {s: $(ego_kph / 3.6 * 4.5 - gap - 8.8), d: -2.85}
background: {parked: 0.55, walkers: 6}
