format: 1
description: The ego turns at the lights, across a crossing on which a walker has green too.
road: {kind: junction, length: 160.0, pavement_width: 4.0, radius: -400.0, green_seconds: 40.0}
ego: {kph: 19.909896197432982, start: 38.34736639245419, distance: 63.65263360754581, turn: right}
actors:
  walker:
    kind: adult
    at: {x: 75.3, y: -11.0}
    path:
    - {x: 85.5, y: -11.0}
    script:
    - when:
        meet: {impact: 78.52045359530558}
      do: {kph: 5.054463898275998}
background: {walkers: 10}
