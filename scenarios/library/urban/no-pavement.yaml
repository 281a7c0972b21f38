description: Somebody walks or rides along the edge of the ego's lane, and moves over too late.
extends: urban/_ahead
parameters:
  ego_kph: {uniform: [30, 75], min: 25, test: {uniform: [35, 80]}}
  offset: {uniform: [-0.9, 0.3]}
  who: {choice: [adult, child, cyclist]}
derived:
  their_kph: $(14 if who == 'cyclist' else 4.5)
ego: {distance: $(way + 25)}
actors:
  slow one:
    kind: $who
    at: {s: $((speed - their_kph / 3.6) * due), d: $offset}
    kph: $their_kph
    script: [{when: {time: $(due + 1.5)}, do: {shift: $(-edge - 0.8 - offset), shift_seconds: 2.5}}]
