description: Four hazards and two harmless streets, so that braking for everything does not pay.
suite:
  - child-dart-out
  - {scenario: ncap/cpna, set: {ego_kph: 50}}
  - {scenario: ncap/cpfa, set: {ego_kph: 50}}
  - {scenario: ncap/cpnco, set: {ego_kph: 50}}
  - kerb-walkers
  - kerb-wait
