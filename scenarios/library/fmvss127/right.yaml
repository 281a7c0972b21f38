description: FMVSS 127. An adult crosses from the right at 5 km/h.
extends: [ncap/cpna, fmvss127/_run]
