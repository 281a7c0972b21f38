description: The ego turns at the lights, across a crossing on which a walker has green too.
extends: urban/_crosser
parameters:
  ego_kph: {uniform: [12, 20], max: 25, test: {uniform: [14, 22]}}
  turn: {choice: [left, right], one_of: [left, right]}
  walks: {choice: [same, opposite], one_of: [same, opposite], about: "beside the way that the ego came"}
derived:
  side: $(1 if turn == 'left' else -1)
  towards: $(1 if walks == 'same' else -1)
  zebra: $(side * (lane_width + 7.5))
road: {kind: junction, length: 160, green_seconds: 40}
ego: {start: $(66 - way), distance: $(way + 36), turn: $turn}
actors:
  walker:
    at: {s: null, d: null, x: $(80 - towards * (lane_width + 1.2)), y: $zebra}
    path: [{x: $(80 + towards * (lane_width + 2)), y: $zebra}]
background: {traffic: 0}
