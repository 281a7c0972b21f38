"""Detectors, locators and trackers."""

from jaywalk.core.capabilities import bundled
from jaywalk.core.config.registry import Entry, Registry

DETECTORS = Registry(
    "detection",
    "detect",
    {
        "fusion": Entry(
            "jaywalk.perception.fusion:FusionDetector",
            "YOLO's boxes, paired with LiDAR clusters",
            bundled(stateless=True, reads=("camera", "lidar"), has_weights=True),
        ),
        "yolo": Entry(
            "jaywalk.perception.camera.yolo:YoloDetector",
            "An Ultralytics model on every camera",
            bundled(stateless=True, reads=("camera",), has_weights=True),
        ),
        "lidar": Entry(
            "jaywalk.perception.lidar.detector:LidarDetector",
            "Ground removal and clustering, with no training",
            bundled(stateless=True, reads=("lidar",)),
        ),
        "pillars": Entry(
            "jaywalk.perception.lidar.pillars:PillarDetector",
            "A LiDAR network, trained on the simulator",
            bundled(stateless=True, reads=("lidar",), has_weights=True),
        ),
        "hugging-face": Entry(
            "jaywalk.perception.camera.hugging_face:HuggingFaceDetector",
            "A model such as DETR, on every camera",
            bundled(stateless=True, reads=("camera",), has_weights=True),
        ),
    },
)
LOCATORS = Registry(
    "localization",
    "locate",
    {
        "box-fit": Entry(
            "jaywalk.perception.locator:BoxFitLocator",
            "A box round the LiDAR points, or the ground plane",
            bundled(stateless=True),
        ),
        "ground-plane": Entry(
            "jaywalk.perception.locator:GroundPlaneLocator",
            "An image box's foot and height",
            bundled(stateless=True, reads=("camera",)),
        ),
        "cdr": Entry(
            "jaywalk.perception.distance.cdr:CdrLocator",
            "A network that looks at each image box",
            bundled(stateless=True, reads=("camera",), has_weights=True),
        ),
        "depth": Entry(
            "jaywalk.perception.distance.depth:DepthLocator",
            "A self-supervised depth network",
            bundled(stateless=True, reads=("camera",), has_weights=True),
        ),
        "lidar-rule": Entry(
            "jaywalk.perception.distance.lidar_rule:LidarRuleLocator",
            "The nearest LiDAR points in each image box",
            bundled(stateless=True, reads=("camera", "lidar")),
        ),
    },
)
TRACKERS = Registry(
    "tracking",
    "track",
    {
        "pc3t": Entry(
            "jaywalk.perception.pc3t.tracker:PC3T", "Constant acceleration, matched by prediction confidence", bundled()
        ),
        "deepsort": Entry(
            "jaywalk.perception.deepsort:DeepSort", "In the image, by motion and appearance", bundled(has_weights=True)
        ),
        "bytetrack": Entry("jaywalk.perception.bytetrack:ByteTrack", "Ultralytics' ByteTrack, in the image", bundled()),
    },
)
