"""Multiverse (Liang et al., 2020). docs/camera.md says where it departs from the paper."""
