description: No hazard. People walk and stand right at the kerb, beside the ego's lane.
extends: _weather
parameters:
  ego_kph: {uniform: [25, 50], min: 5, max: 100}
  from_kerb: {uniform: [0.3, 0.6], min: 0.25, max: 2.5, about: "metres from the kerb to a walker's centre"}
  walk_kph: {uniform: [3.5, 6], min: 0, max: 15}
duration: 25
road: {length: 240}
ego: {kph: $ego_kph, distance: 75}
actors:
  ahead: {kind: adult, at: {s: 22, d: $(-1.75 - from_kerb)}, kph: $walk_kph}
  oncoming: {kind: adult, at: {s: 60, d: $(-1.75 - from_kerb)}, heading_deg: 180, kph: $walk_kph}
  standing: {kind: child, at: {s: 66, d: $(-1.75 - from_kerb)}, heading_deg: 90}
  opposite: {kind: adult, at: {s: 40, d: $(5.25 + from_kerb)}, kph: $walk_kph}
background: {walkers: 6, traffic: 2}
