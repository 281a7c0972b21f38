parameters:
  ego_kph: {uniform: [30, 40]}
duration: 6
road: {scenery: open}
ego: {kph: $ego_kph, distance: 40}
actors:
  walker:
    kind: adult
    size: [0.6, 0.5, 1.8]
    at: {s: 30, d: -3}
    heading_deg: 90
    script: [{when: {meet: {impact: 50}}, do: {kph: 6}}]
