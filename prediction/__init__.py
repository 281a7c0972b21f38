"""Forecasts of where tracks will go."""

from jaywalk.core.config.registry import Entry, Registry

PREDICTORS = Registry(
    "prediction",
    "predict",
    {
        "constant-velocity": Entry("jaywalk.prediction.constant_velocity:ConstantVelocity", "One straight line"),
        "kinematic": Entry(
            "jaywalk.prediction.kinematic:Kinematic", "One path, on which vehicles brake and take bends"
        ),
        "imm": Entry("jaywalk.prediction.imm:IMM", "Three weighted modes: carry on, stop, or change speed and turn"),
        "multiverse": Entry(
            "jaywalk.prediction.multiverse.stage:Multiverse", "Heat maps of people in the camera's image"
        ),
        "modeseq": Entry(
            "jaywalk.prediction.modeseq.stage:ModeSeq", "A network's six weighted modes, from tracks and map"
        ),
    },
)
