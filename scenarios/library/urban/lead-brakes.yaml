description: The vehicle ahead brakes hard, and later drives on.
extends: urban/_ahead
parameters:
  ego_kph: {uniform: [30, 100], test: {uniform: [35, 110]}}
  headway: {uniform: [0.8, 1.8], min: 0.3, max: 5, about: "seconds"}
  decel: {uniform: [3, 7], min: 1, max: 10}
  who: {choice: [car, car, van, motorcyclist]}
derived:
  stopped: $(2.5 + speed / decel)
ego: {distance: $(speed * (2.5 + headway + speed / decel / 2) + 15)}
actors:
  lead:
    kind: $who
    at: {s: $(speed * headway + 2.4), d: $(offset * (0.7 if who == 'motorcyclist' else 1))}
    kph: $ego_kph
    script:
      - {when: {time: 2.5}, do: {kph: 0, accel: $decel}}
      - {when: {time: $(stopped + 1.5)}, do: {kph: $ego_kph}}
