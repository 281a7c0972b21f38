description: A model of the errors of lidar.
rig:
  cameras: []
  lidar:
    beams: 64
    columns: 1024
    upper_deg: 4.0
    lower_deg: -24.0
    range: 80.0
    range_noise: 0.02
    dropout: 0.02
    x: 0.0
    y: 0.0
    z: 1.9
detection:
  use: modelled
  model: error-model.npz
localization:
  use: modelled
  model: error-model.npz
tracking:
  use: pc3t
  search_radius: 0.7
  size_weight: 0.15
  heading_weight: 0.1
  speed_weight: 0.1
  direction_weight: 0.05
  appearance_weight: 0.5
  category_weight: 0.2
  score_weight: 0.0
  agility: 1.0
  sideways: 0.0
  whole_boxes: false
  confidence_half_life: 0.6
  confirmation: 0.9
  report_seconds: 0.8
  keep_seconds: 2.0
  birth_score: 0.0
  sure_score: 2.0
  least_quality: 0.0
  wary: true
  paper: false
prediction:
  use: kinematic
latency: 0.1
faults: []
