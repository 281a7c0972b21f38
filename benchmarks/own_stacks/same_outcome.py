"""Drive the bundled `lidar` stack in each way that a user's stack can be wired, and compare it with plain `lidar`.

The other interpreter is a second process of this one, since the bundled stages need jaywalk's own libraries.
"""

import sys
from pathlib import Path

from paired import episodes, parser

BOX = str(Path(__file__).resolve().with_name("bundled_box.py"))
WIRINGS = {
    "box": lambda: {"perception": BOX},
    "interpreter": lambda: {"perception": {"use": BOX, "python": sys.executable}},
}
"""By name, a function that returns the stages to swap."""


def main():
    options = parser(__doc__)
    options.add_argument("--wiring", action="append", choices=WIRINGS, help="Run only this one. Can be repeated.")
    arguments = options.parse_args()
    plain = episodes(arguments, {})
    print(f"lidar: {plain['collided'].sum()} of {len(plain)} episodes end in a collision")
    for name in arguments.wiring or WIRINGS:
        wired = episodes(arguments, WIRINGS[name]())
        same, alike = wired["ending"] == plain["ending"], wired["digest"] == plain["digest"]
        impact = (wired["impact_speed"].fill_null(0) - plain["impact_speed"].fill_null(0)).abs().max()
        print(
            f"{name}: the same outcome in {same.sum()} of {len(plain)} ({same.mean():.1%}), the same digest in "
            f"{alike.sum()}; impact speeds differ by at most {impact:.2f} m/s"
        )


if __name__ == "__main__":
    main()
