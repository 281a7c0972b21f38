# PC3T's settings for detections from KITTI-like files, as benchmarks/real_data/kitti_tuning.py chose them.
cars:
  tracker:
    whole_boxes: true
    wary: false
    birth_score: 0.23
    sure_score: 0.65
    confirmation: 0.92
    least_quality: 0.31
    score_weight: 0.68
    search_radius: 1.04
    sideways: 0.35
    agility: 3.43
    report_seconds: 0.29
    keep_seconds: 2.51
    confidence_half_life: 0.88
  without_poses:
    sideways: 1
    agility: 10
    search_radius: 1.5
  smoothing: 0.59
  size_smoothing: 0.9
  footprint: 1.01
people:
  tracker:
    whole_boxes: true
    wary: false
    birth_score: 0.1
    sure_score: 0.6
    confirmation: 1.17
    least_quality: 0.3
    score_weight: 0.43
    search_radius: 0.47
    report_seconds: 0.3
    agility: 3.56
    sideways: 0.24
    keep_seconds: 1.64
    confidence_half_life: 0.46
  without_poses:
    agility: 5
    search_radius: 1.0
  smoothing: 0.16
  size_smoothing: 0.98
  footprint: 0.74
