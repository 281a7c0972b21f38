"""The colours of the figures and scorecards."""

import re

import cv2
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from scipy.spatial.distance import pdist

from jaywalk.report.figures import COLOURS


@pytest.mark.parametrize(
    "deficiency",
    [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ],
    ids=["protanopia", "deuteranopia"],
)
def test_colour_blind_readers_can_tell_the_colours_apart(root, deficiency):
    """Simulate colour blindness with Machado, Oliveira and Fernandes' (2009) matrices, and compare in CIELAB."""
    style = (root / "src/jaywalk/report/templates/style.css").read_text()
    bands = re.findall(r"^\.(?:green|yellow|orange|brown|red) { background: (#\w+)", style, re.M)
    for palette in (COLOURS, bands):
        linear = np.clip(np.array([to_rgb(colour) for colour in palette]) ** 2.2 @ np.transpose(deficiency), 0, 1)
        lab = cv2.cvtColor(linear[None].astype(np.float32), cv2.COLOR_LRGB2Lab)[0]
        assert len(lab) >= 5 and pdist(lab).min() > 12
