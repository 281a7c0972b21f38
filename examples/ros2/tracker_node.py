"""A small ROS 2 tracker. It knows nothing of jaywalk, and needs rclpy and autoware_perception_msgs."""

import cmath
import math
import uuid

import rclpy
from autoware_perception_msgs.msg import DetectedObjects, TrackedObject, TrackedObjects
from rclpy.node import Node

GATE, SMOOTHING, STEP = 2.0, 0.4, 0.1


class Tracker(Node):
    """Gives each detection the id of the nearest one in the last frame."""

    def __init__(self):
        super().__init__("tracker")
        self.known = []
        self.publisher = self.create_publisher(TrackedObjects, "/perception/object_recognition/tracking/objects", 1)
        self.create_subscription(DetectedObjects, "/perception/object_recognition/detection/objects", self.track, 1)

    def track(self, detections):
        earlier, self.known = self.known, []
        # The header brings along the stamp, by which jaywalk knows the answer, and the frame.
        tracks = TrackedObjects(header=detections.header)
        for found in detections.objects:
            pose = found.kinematics.pose_with_covariance.pose
            place, velocity, name = complex(pose.position.x, pose.position.y), 0j, list(uuid.uuid4().bytes)
            nearest = min(earlier, key=lambda each: abs(each[0] - place), default=None)
            if nearest and abs(nearest[0] - place) < GATE:
                earlier.remove(nearest)
                last, velocity, name = nearest
                velocity += SMOOTHING * ((place - last) / STEP - velocity)
            self.known.append((place, velocity, name))

            track = TrackedObject(classification=found.classification, shape=found.shape)
            track.object_id.uuid = name
            track.kinematics.pose_with_covariance = found.kinematics.pose_with_covariance
            # Autoware gives a velocity in the object's own frame.
            own = velocity * cmath.exp(-2j * math.atan2(pose.orientation.z, pose.orientation.w))
            linear = track.kinematics.twist_with_covariance.twist.linear
            linear.x, linear.y = own.real, own.imag
            tracks.objects.append(track)
        self.publisher.publish(tracks)


if __name__ == "__main__":
    rclpy.init()
    rclpy.spin(Tracker())
