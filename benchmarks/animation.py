"""Draw the README's animation: the demo's crash, beside its rerun with the cause repaired."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import jaywalk
from jaywalk.env.rendering import draw_view
from jaywalk.loop.episodes import iterate_steps
from jaywalk.sim.embedded.simulator import EmbeddedSimulator

SHOWN_SECONDS, STEPS_AFTER_CRASH, WIDTH = 2.6, 12, 440
FILE = Path(__file__).parents[1] / "docs" / "images" / "crash-and-repair.webp"


def panels(spec, title, start):
    for loop in iterate_steps(spec, EmbeddedSimulator()):
        if loop.context.time >= start:
            view = Image.fromarray(draw_view(loop))
            view.thumbnail((WIDTH, 2 * WIDTH))
            panel, hit = Image.new("RGB", (WIDTH + 4, view.height + 30), "white"), loop.outcome and loop.outcome.contact
            panel.paste(view, (2, 30))
            state = f"hit at {3.6 * hit.impact_speed:.0f} km/h" if hit else f"{3.6 * loop.context.ego.speed:.0f} km/h"
            colour = "#b04400" if hit else "#14181d"
            ImageDraw.Draw(panel).text((4, 4), f"{title}: {state}", colour, ImageFont.load_default(19))
            yield panel


def main():
    run = jaywalk.run("child-dart-out", seed=18, agent="aeb")
    spec, stages = run.episode.spec, jaywalk.explain(run).window.stages
    start, repaired = run.outcome.time - SHOWN_SECONDS, replace(spec, stack=spec.stack.repaired(frozenset(stages)))
    crash = list(panels(spec, "As it happened", start))
    rerun = list(panels(repaired, f"{' and '.join(stages).capitalize()} repaired", start))[
        : len(crash) + STEPS_AFTER_CRASH
    ]
    first, *rest = (Image.fromarray(np.hstack(pair)) for pair in zip_longest(crash, rerun, fillvalue=crash[-1]))
    first.save(FILE, save_all=True, append_images=rest, duration=[130] * len(rest) + [1800], loop=0, quality=60)


if __name__ == "__main__":
    main()
