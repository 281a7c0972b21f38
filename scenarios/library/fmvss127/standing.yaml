description: FMVSS 127. An adult stands in the ego's path.
extends: fmvss127/walking
derived: {final_kph: 0}
