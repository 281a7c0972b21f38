"""ModeSeq (Zhou et al.). docs/forecasting.md says where it departs from the paper."""
