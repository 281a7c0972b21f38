description: No hazard. People walk up to the kerb of a bending street, stop, and wait for the ego to pass.
extends: _weather
parameters:
  ego_kph: {uniform: [25, 50], min: 5, max: 100}
  walk_kph: {uniform: [3.5, 5.5], min: 2, max: 10}
  from_kerb: {uniform: [0.4, 0.8], min: 0.3, max: 2, about: "metres from the kerb at which they stop"}
  radius: {choice: [-140, 120, 300]}
duration: 25
road: {kind: curve, radius: $radius, length: 260, pavement_width: 4}
ego: {kph: $ego_kph, start: 50, distance: $(ego_kph / 3.6 * 7.5)}
actors:
  adult:
    kind: adult
    at: {s: $(ego_kph / 3.6 * 5), d: -5}
    path: [{s: $(ego_kph / 3.6 * 5), d: $(-1.75 - from_kerb)}]
    kph: $walk_kph
  child:
    kind: child
    at: {s: $(ego_kph / 3.6 * 7), d: -5}
    path: [{s: $(ego_kph / 3.6 * 7), d: $(-1.75 - from_kerb)}]
    script: [{when: {time: 1.5}, do: {kph: $walk_kph}}]
background: {walkers: 6}
