description: A walker steps out beside a parked van.
parameters:
  ego_kph: {uniform: [35, 45]}
  walker_kph: {choice: [5, 7]}
duration: 12
road: {scenery: open}
ego: {kph: $ego_kph, distance: 48}
actors:
  van: {kind: van, at: {s: 33, d: -3}}
  walker:
    kind: adult
    at: {s: 40, d: -3.5}
    heading_deg: 90
    script: [{when: {meet: {impact: 50}}, do: {kph: $walker_kph}}]
