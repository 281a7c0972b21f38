description: ScenarioRunner's DynamicObjectCrossing. A walker comes from behind a vending machine on the pavement.
extends: leaderboard/_route
parameters:
  angle: {value: 0, min: -45, max: 45, about: "degrees off a straight crossing, away from the ego"}
derived: {way: 52, kerb: -1.75, seconds: 2.1}
actors:
  walker:
    kind: adult
    at: {s: $way, d: $(kerb - 1.1)}
    path: [{s: $(way + 12 * sin(radians(angle))), d: $(kerb - 1.1 + 12 * cos(radians(angle)))}]
    script:
      - when: {ego_seconds: $(seconds + abs(angle) / 50), ego_within: 6, any: true}
        do: {kph: 7.2}
  hider: {kind: obstacle, at: {s: $(way - 1.1), d: $(kerb - 1.1)}}
