description: No rendering. A model of fusion's errors feeds its tracker and its predictor.
extends: fusion
detection: modelled
localization: modelled
