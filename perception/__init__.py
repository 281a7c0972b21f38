"""Detectors, locators and trackers."""

from jaywalk.core.config.registry import Entry, Registry

DETECTORS = Registry(
    "detection",
    "detect",
    {
        "fusion": Entry("jaywalk.perception.fusion:FusionDetector", "YOLO's boxes, paired with LiDAR clusters"),
        "yolo": Entry("jaywalk.perception.camera.yolo:YoloDetector", "An Ultralytics model on every camera"),
        "lidar": Entry(
            "jaywalk.perception.lidar.detector:LidarDetector", "Ground removal and clustering, with no training"
        ),
        "pillars": Entry(
            "jaywalk.perception.lidar.pillars:PillarDetector", "A LiDAR network, trained on the simulator"
        ),
        "hugging-face": Entry(
            "jaywalk.perception.camera.hugging_face:HuggingFaceDetector", "A model such as DETR, on every camera"
        ),
    },
)
LOCATORS = Registry(
    "localization",
    "locate",
    {
        "box-fit": Entry(
            "jaywalk.perception.locator:BoxFitLocator", "A box round the LiDAR points, or the ground plane"
        ),
        "ground-plane": Entry("jaywalk.perception.locator:GroundPlaneLocator", "An image box's foot and height"),
        "cdr": Entry("jaywalk.perception.distance.cdr:CdrLocator", "A network that looks at each image box"),
        "depth": Entry("jaywalk.perception.distance.depth:DepthLocator", "A self-supervised depth network"),
        "lidar-rule": Entry(
            "jaywalk.perception.distance.lidar_rule:LidarRuleLocator", "The nearest LiDAR points in each image box"
        ),
    },
)
TRACKERS = Registry(
    "tracking",
    "track",
    {
        "pc3t": Entry(
            "jaywalk.perception.pc3t.tracker:PC3T", "Constant acceleration, matched by prediction confidence"
        ),
        "deepsort": Entry("jaywalk.perception.deepsort:DeepSort", "In the image, by motion and appearance"),
        "bytetrack": Entry("jaywalk.perception.bytetrack:ByteTrack", "Ultralytics' ByteTrack, in the image"),
    },
)
