"""Compare Norfair and motpy with `pc3t` in closed loop, in the `lidar` stack and on paired seeds.

Each runs in an environment of its own, which docs/interpreter.md says how to make. Neither has been tuned.
"""

from pathlib import Path

from paired import episodes, parser

from jaywalk.experiments.studies.statistics import estimate

ADAPTERS = Path(__file__).resolve().parents[2] / "examples" / "third_party"
LIBRARIES = ("norfair", "motpy")
COLUMNS = {
    "collided": ("collisions, %", 100),
    "harm": ("harm, %", 100),
    "needless_brakes": ("needless brakes an episode", 1),
    "time_lost": ("time lost, s", 1),
    "tracking_hota": ("HOTA", 1),
    "relevant_tracking_velocity_error": ("velocity error, m/s", 1),
}


def main():
    options = parser(__doc__)
    for library in LIBRARIES:
        options.add_argument(f"--{library}", required=True, metavar="PYTHON", help=f"An environment with {library}.")
    arguments = options.parse_args()
    trackers = {"pc3t": "pc3t"} | {
        name: {"use": str(ADAPTERS / f"{name}_tracker.py"), "python": vars(arguments)[name]} for name in LIBRARIES
    }
    tables = {name: episodes(arguments, {"tracking": tracker}, errors=True) for name, tracker in trackers.items()}
    for name, table in tables.items():
        print(f"{name}, {len(table)} episodes:")
        for column, (label, scale) in COLUMNS.items():
            values, base = (scale * each[column].cast(float).fill_nan(None) for each in (table, tables["pc3t"]))
            paired = f"; minus pc3t {estimate((values - base).drop_nulls().to_numpy()):+.3f}"
            print(f"  {label}: {values.mean():.3f}{paired * (name != 'pc3t')}")


if __name__ == "__main__":
    main()
