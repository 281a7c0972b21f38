description: No hazard. A walker crosses ahead, and is out of the lane before the ego gets there.
extends: urban/_crosser
parameters:
  impact: null
  spare: {uniform: [0.9, 2], min: 0.6, max: 4, about: "metres from the ego's side to the walker's middle as it passes"}
  side: {choice: [-1, 1], about: "-1 comes from the right, and 1 from the left"}
derived:
  due: 9.5
  impact: $(100 + 100 * spare / 1.815)
  start: $(-edge - 0.6 if side < 0 else edge + lane_width + 0.6)
  far_side: $(edge + lane_width + 1.5 if side < 0 else -edge - 2.5)
background: {traffic: 0}
