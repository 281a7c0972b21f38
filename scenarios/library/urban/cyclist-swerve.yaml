description: A cyclist swerves into the lane to pass a parked car.
extends: urban/_ahead
parameters:
  offset: {uniform: [-1, 0]}
  ego_kph: {min: 25}
  ride_kph: {uniform: [12, 18], min: 5, max: 22, test: {uniform: [13, 20]}}
  seconds_ahead: {uniform: [1.3, 2.8], min: 0.3, max: 4, about: "time to collision as it begins"}
derived:
  ride: $(ride_kph / 3.6)
  parked: $(way + ride * (2 - seconds_ahead) + 3.5)
road: {parking: right}
actors:
  cyclist:
    kind: cyclist
    at: {s: $((speed - ride) * due + 0.9), d: $(-edge - 0.7)}
    kph: $ride_kph
    script:
      - when: {time: $(due - seconds_ahead)}
        do: {shift: $(edge + 0.7 + offset), shift_seconds: 1.6}
      - when: {after: $(2 + 7 / ride)}
        do: {shift: -0.4}
  parked car: {kind: car, at: {s: $parked, d: $(-edge - 1.1)}}
