"""What all figures share: the style, a palette that colour-blind readers can use, and conversion to data URLs."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
"""Okabe and Ito's palette."""
GREY = "#8a929c"

_STYLE: dict[Any, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.prop_cycle": cycler(color=COLOURS),
    "grid.color": "#e8ebee",
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "jaywalk",
    # Labels hold users' names, which must stay text.
    "text.parse_math": False,
}


@contextmanager
def figure(width: float, height: float, *, automatic_layout: bool = True) -> Iterator[Figure]:
    """Yield a styled figure of this size in inches. Draw and embed it inside the block, where the style applies."""
    with mpl.rc_context(_STYLE):
        yield Figure((width, height), layout="constrained" if automatic_layout else None)


def data_url(content: bytes, media_type: str) -> str:
    """Encode a file's content as a URL, so that a page can hold it inline."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def embedded(drawn: Figure) -> str:
    """Return a figure as the data URL of an SVG image. It has no date, so equal figures give equal bytes."""
    buffer = io.BytesIO()
    drawn.savefig(buffer, format="svg", metadata={"Date": None})
    return data_url(buffer.getvalue(), "image/svg+xml")
