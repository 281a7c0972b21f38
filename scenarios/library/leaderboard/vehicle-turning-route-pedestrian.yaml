description: ScenarioRunner's VehicleTurningRoutePedestrian. A walker crosses just after the junction at which the ego turns.
extends: leaderboard/_route
parameters:
  ego_kph: {uniform: [15, 22]}
  turn: {choice: [left, right], one_of: [left, right]}
derived:
  side: $(1 if turn == 'left' else -1)
road: {kind: junction, length: 160, green_seconds: 60}
ego: {start: 30, distance: 75, turn: $turn}
actors:
  walker:
    kind: adult
    at: {x: $(80 + 4.6 * side), y: $(14.5 * side)}
    path: [{x: $(80 - 5 * side), y: $(14.5 * side)}]
    script:
      - when: {ego_seconds: 2.2, ego_within: 6, any: true}
        do: {kph: 6.48}
background: {traffic: 0}
