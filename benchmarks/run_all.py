"""Run every benchmark and study behind docs/measurements.md, one after another. It takes some hours.

Each one's output is kept in --out, and a benchmark whose output is already there is not run again.
"""

import argparse
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

STACKS = "--stack ideal --stack fusion --stack lidar --stack surrogate --stack camera"
AGENTS = "--agent ppo --agent planner --agent aeb"
COMMANDS = {
    "step-speed": "step_speed.py",
    "env-speed": "env_speed.py",
    "scaling": "scaling.py",
    "explain-speed": "explain_speed.py",
    "study-scaling": "study_scaling.py",
    "transport-speed": "own_stacks/transport_speed.py",
    "same-outcome": "own_stacks/same_outcome.py",
    "ros2-speed": "own_stacks/ros2_speed.py",
    "ros2-stack": "own_stacks/ros2_stack.py",
    "planted-box-faults": "own_stacks/planted_box_faults.py",
    "planted-world-causes": "own_stacks/planted_world_causes.py",
    "interval-coverage": "own_stacks/interval_coverage.py",
    "doctor": "own_stacks/doctor.py",
    "import-speed": "drives/import_speed.py {data}",
    "import-scaling": "drives/scaling.py",
    "drives": "drives/playback.py {data}",
    "drives-fusion": "drives/playback.py {data} --stack fusion --agents planner",
    "near-misses": "drives/near_misses.py {data}",
    "error-model": "drives/error_model.py {data}/kitti-tracking",
    "pointrcnn-cost": "drives/pointrcnn_cost.py {data}/kitti-tracking",
    "carla-adapter": "carla_adapter.py",
    "carla-agreement": "simulators/carla_agreement.py --town {data}/maps/Town10HD.xodr",
    "finding": "study child-dart-out --seed 60000 --seeds 80 --stack fusion --stack lidar "
    "--agent aeb --set light=day,night --attribute",
    "attribution": "planted_faults.py --seeds 0 3",
    "natural-crashes": "attribution/natural_crashes.py",
    "weakened-stages": "attribution/weakened_stages.py",
    "oracles": "attribution/oracles.py",
    "ncap": f"study ncap --agent aeb {STACKS}",
    "fmvss127": f"study fmvss127 --agent aeb {STACKS}",
    "leaderboard": f"study leaderboard --seed 5000 {STACKS}",
    "urban": f"study urban/test --seed 5000 --agent aeb {STACKS}",
    "nuisance": f"study nuisance --set split=test --seed 5000 --seeds 80 --agent aeb {STACKS}",
    "agents": f"study urban/test --seed 5000 --stack ideal --stack fusion {AGENTS} --agent cruise --agent crawl",
    "surrogate": f"study child-dart-out {{here}}/hidden_child.yaml --seed 5000 --seeds 300 "
    f"--stack fusion --stack surrogate {AGENTS}",
    "gate": "gate/error_rates.py",
    "search": "search.py",
    "joint-budgets": "gate/joint_budgets.py",
    "detector": "detector.py",
    "realism": "realism.py --streets 150",
    "appearance": "appearance.py",
    "modeseq-speed": "modeseq_speed.py",
    "in-loop": "forecasts_in_loop.py",
    "in-loop-surrogate": "forecasts_in_loop.py --stack surrogate --seeds 40",
    "error-propagation": "error_propagation.py",
    "trackers": "real_data/trackers.py {data}",
    "kitti-tuning": "real_data/kitti_tuning.py {data}/kitti-tracking",
    "lidar-detectors": "real_data/lidar_detectors.py {data}/kitti-object",
    "pedestrians": "real_data/pedestrians.py {data}",
    "eth-ucy": "real_data/eth_ucy.py {data}/eth-ucy",
    "ablations": "real_data/eth_ucy.py {data}/eth-ucy --ablations",
    "pipeline-aware": "pipeline_aware.py --data {data}",
    "camera-real-data": "real_data/camera_real_data.py {data}",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"Run only these, out of: {', '.join(COMMANDS)}.")
    parser.add_argument(
        "--data",
        type=Path,
        help="The folder of public data sets. Without it, the benchmarks that need them are skipped.",
    )
    parser.add_argument("--out", type=Path, default=Path("runs/benchmarks"))
    arguments, here, failed = parser.parse_args(), Path(__file__).resolve().parent, []
    if unknown := set(arguments.names) - COMMANDS.keys():
        parser.error(f"there is no benchmark called {min(unknown)}")
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in arguments.names or COMMANDS:
        if "{data}" in COMMANDS[name] and not arguments.data:
            print(f"\n## {name}: skipped, as it needs --data")
            continue
        if name.startswith("carla-") and find_spec("carla") is None:
            print(f"\n## {name}: skipped, as it needs CARLA's client")
            continue
        first, *rest = (
            word.format(here=here, data=arguments.data and arguments.data.resolve()) for word in COMMANDS[name].split()
        )
        program, kept = (
            [here / first] if first.endswith(".py") else ["-m", "jaywalk", first],
            arguments.out / f"{name}.txt",
        )
        print(f"\n## {name}", flush=True)
        if not kept.exists():
            done = subprocess.run(
                [sys.executable, *program, *rest], cwd=arguments.out, stdout=subprocess.PIPE, check=False
            )
            if done.returncode:
                failed.append(name)
                continue
            kept.write_bytes(done.stdout)
        print(kept.read_text(encoding="utf-8"), flush=True)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
