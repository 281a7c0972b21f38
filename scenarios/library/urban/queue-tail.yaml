description: On a fast road, the ego comes upon a standing or crawling vehicle.
extends: urban/_ahead
parameters:
  ego_kph: {uniform: [40, 95], min: 30, test: {uniform: [45, 100]}}
  lead_kph: {choice: [0, 0, 12, 25], min: 0, max: 28}
  who: {choice: [car, car, van, bus]}
actors:
  tail:
    kind: $who
    at: {s: $((speed - lead_kph / 3.6) * due + 4), d: $offset}
    kph: $lead_kph
    script: [{when: {time: $(due + 2.5)}, do: {kph: $ego_kph}}]
ego: {distance: $(speed * (due + 1) + 15)}
