# An Ultralytics model sized for one CPU core: plain residual blocks and ReLU, which int8 kernels fuse,
# a top-down neck only, and 8 distance bins, which halves the box head.
nc: 5
reg_max: 8
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 2, Bottleneck, [48]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 2, Bottleneck, [64]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]]
head:
  - [-1, 1, Conv, [64, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1]]
  - [-1, 1, Conv, [32, 3]]
  - [[15, 11, 7], 1, Detect, [nc]]
