"""Time a whole step of busy-street against one call of stock YOLO11n on the same frames, on one thread.

The step includes the simulator, both sensors, the stack, the agent, the recording and its share of the metrics. The
stack's detector is the bundled one, which is much slimmer than YOLO11n and runs in int8.
"""

import os

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

import resource
from statistics import median
from time import perf_counter

import jaywalk
from jaywalk.core.models.offline import silence_ultralytics
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator

SEEDS = range(5)
STACKS = {name: name for name in ("fusion", "camera", "lidar", "ideal")}
STACKS["fusion with modeseq"] = {"extends": "fusion", "prediction": "modeseq"}


def step_seconds(seed, stack):
    run = jaywalk.run("busy-street", seed=seed, stack=stack)
    started = perf_counter()
    assert run.errors and run.outcome
    return (run.timing.loop_seconds + perf_counter() - started) / run.timing.steps


def stock_seconds(model, seed):
    simulator, times = EmbeddedSimulator(), []
    simulator.reset(LogicalScenario.load("busy-street").case(seed).instance, Rig.of())
    for _ in range(30):
        image = simulator.step(0.0, 0.0).frame.image()[..., ::-1].copy()
        started = perf_counter()
        model.predict(image, device="cpu", verbose=False)
        times.append(perf_counter() - started)
    return median(times)


def main():
    step_seconds(99, "fusion")
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    silence_ultralytics()
    import torch
    from ultralytics import YOLO

    model = YOLO("yolo11n.yaml")
    stock_seconds(model, 99)
    torch.set_num_threads(1)
    for name, stack in STACKS.items():
        step_seconds(99, stack)
        pairs = [(step_seconds(seed, stack), stock_seconds(model, seed)) for seed in SEEDS]
        ratios, (step, stock) = sorted(ours / theirs for ours, theirs in pairs), map(median, zip(*pairs, strict=True))
        print(f"{name}: {1000 * step:.1f} ms a step, stock YOLO {1000 * stock:.1f} ms;", end=" ")
        print(f"ratio {median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})")
    print(f"peak memory with fusion, before the stock model was loaded: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
