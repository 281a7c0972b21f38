description: FMVSS 127. An adult crosses from the left at 8 km/h.
extends: [ncap/cpfa, fmvss127/_run]
