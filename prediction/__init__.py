"""Predictors, which forecast where tracks will go."""

from jaywalk.core.capabilities import bundled
from jaywalk.core.config.registry import Entry, Registry

PREDICTORS = Registry(
    "prediction",
    "predict",
    {
        "constant-velocity": Entry(
            "jaywalk.prediction.constant_velocity:ConstantVelocity", "One straight line", bundled()
        ),
        "kinematic": Entry(
            "jaywalk.prediction.kinematic:Kinematic", "One path, on which vehicles brake and take bends", bundled()
        ),
        "imm": Entry(
            "jaywalk.prediction.imm:IMM", "Three weighted modes: carry on, stop, or change speed and turn", bundled()
        ),
        "multiverse": Entry(
            "jaywalk.prediction.multiverse.stage:Multiverse",
            "Heat maps of people in the camera's image",
            bundled(reads=("camera",), has_weights=True),
        ),
        "modeseq": Entry(
            "jaywalk.prediction.modeseq.stage:ModeSeq",
            "A network's six weighted modes, from tracks and map",
            bundled(batched=True, has_weights=True),
        ),
    },
)
