description: Euro NCAP's 2026 frontal matrices for pedestrians, cyclists and cars, with an NCAP-style score.
seeds: 1
suite:
  - {scenario: ncap/cpna, set: &walkers {ego_kph: &to_60 [10, 20, 30, 40, 50, 60], impact: &five [10, 25, 50, 75, 90], light: &lights [day, night]}}
  - {scenario: ncap/cpfa, set: *walkers}
  - {scenario: ncap/cpnco, set: {<<: *walkers, impact: [25, 50, 75]}}
  - {scenario: ncap/cpla, set: {<<: *walkers, impact: &ahead [10, 25, 50, 75]}}
  - {scenario: ncap/cpla, set: {ego_kph: [70, 80], impact: 25, light: *lights}}
  - {scenario: ncap/cpta, set: {ego_kph: [10, 15, 20], turn: left, walks: &both [same, opposite], light: *lights}}
  - {scenario: ncap/cpta, set: {ego_kph: 10, turn: right, walks: *both, light: *lights}}
  - {scenario: ncap/cbna, set: &riders {ego_kph: *to_60, impact: *five}}
  - {scenario: ncap/cbnao, set: *riders}
  - {scenario: ncap/cbfa, set: *riders}
  - {scenario: ncap/cbla, set: {ego_kph: [20, 30, 40, 50, 60], impact: *ahead}}
  - {scenario: ncap/cbla, set: {ego_kph: [50, 60, 70, 80], impact: 25, target_kph: 20}}
  - {scenario: ncap/ccrs, set: {ego_kph: [10, 20, 30, 40, 50, 60, 70, 80], impact: &seven [-25, 0, 25, 50, 75, 100, 125]}}
  - {scenario: ncap/ccrm, set: &cars {ego_kph: [30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130], impact: *seven}}
  - {scenario: ncap/ccrb, set: *cars}
