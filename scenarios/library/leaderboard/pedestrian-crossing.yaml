description: ScenarioRunner's PedestrianCrossing. Three walkers cross at a junction, each at its own speed and delay.
extends: leaderboard/_route
parameters:
  first_kph: &speed {uniform: [4.68, 7.2], min: 1, max: 15}
  second_kph: *speed
  third_kph: *speed
  first_delay: &delay {uniform: [0, 1.5], min: 0, max: 10}
  second_delay: *delay
  third_delay: *delay
road: {kind: junction, length: 160, green_seconds: 60}
ego: {start: 20}
actors:
  first: {kind: adult, at: {s: 48.4, d: -2.9}, path: [{s: 48.4, d: 7}]}
  second: {kind: adult, at: {s: 49.2, d: 6.3}, path: [{s: 49.2, d: -3.5}]}
  third: {kind: adult, at: {s: 50, d: -3.3}, path: [{s: 50, d: 7}]}
story:
  - actor: first
    when: {ego_seconds: 3.5, ego_within: 12, any: true}
    parts:
      - {when: {after: $first_delay}, do: {kph: $first_kph}}
      - {actor: second, when: {after: $second_delay}, do: {kph: $second_kph}}
      - {actor: third, when: {after: $third_delay}, do: {kph: $third_kph}}
