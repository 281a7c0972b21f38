# A scenario of your own: jaywalk run examples/junction_turn.yaml --seed 3
description: The ego turns right at the lights, as a jogger runs onto the crossing.
parameters:
  jogger_kph: {uniform: [6, 10]}
  light: {choice: [day, dusk]}
road: {kind: junction, length: 160}
weather: {light: $light}
ego: {kph: 20, start: 35, distance: 65, turn: right}
actors:
  jogger:
    kind: adult
    at: {s: 49, d: -4}
    path: [{s: 49, d: 7}]
    script:
      - when: {ego_seconds: 2.2, ego_within: 6, any: true}
        do: {kph: $jogger_kph}
background: {walkers: 12, traffic: 5}
