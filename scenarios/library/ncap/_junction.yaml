# The junction's middle is at x = 261.5, and `middle` ahead of the ego's bumper.
extends: ncap/_test
parameters:
  ego_kph: {max: 100}
derived:
  lead_seconds: 8
  middle: $(speed * lead_seconds + 11.5 - bumper)
duration: 30
road: {kind: junction, length: 523, lane_width: 3.5, corner_radius: 8, pavement_width: 5.5, signals: false}
ego: {start: $(261.5 - middle), distance: $(middle + 14)}
