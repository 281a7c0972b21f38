description: NCAP's obstructed child at night, at speeds where a stack sometimes fails. No model was fitted to it.
extends: ncap/cpnco
parameters:
  ego_kph: {value: null, uniform: [45, 70]}
  impact: {value: null, uniform: [10, 75]}
  light: {value: night}
