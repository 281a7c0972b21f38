"""An agent for the CARLA Leaderboard. It steers by GNSS and compass, and brakes for what its LiDAR finds ahead."""

import carla
import numpy as np
from leaderboard.autoagents.autonomous_agent import AutonomousAgent

METRES_PER_DEGREE = 111_319.5


def get_entry_point():
    return "CorridorAgent"


class CorridorAgent(AutonomousAgent):
    def setup(self, path_to_conf_file):
        self.cruise, self.last_half = None, np.empty((0, 4))

    def sensors(self):
        level = {"x": 0.0, "y": 0.0, "z": 2.0, "roll": 0.0, "pitch": 0.0, "yaw": 0.0}
        return [
            {"type": "sensor.lidar.ray_cast", "id": "lidar", **level},
            {"type": "sensor.other.gnss", "id": "gnss", **level},
            {"type": "sensor.other.imu", "id": "imu", **level},
            {"type": "sensor.speedometer", "id": "speed"},
        ]

    def set_global_plan(self, global_plan_gps, global_plan_world_coord):
        self.route = METRES_PER_DEGREE * np.array([(point["lat"], point["lon"]) for point, _ in global_plan_gps])

    def run_step(self, input_data, timestamp):
        speed, compass = input_data["speed"][1]["speed"], input_data["imu"][1][-1]
        self.cruise = self.cruise or max(speed, 5.0)
        north, east = (self.route - METRES_PER_DEGREE * input_data["gnss"][1][:2]).T
        # As complex numbers, the route lies `real` metres ahead and `imag` metres to the right.
        path = ((north + 1j * east) * np.exp(-1j * compass))[np.hypot(north, east).argmin() :]
        aim = path[: round(4 + 0.6 * speed)][-1]
        steer = 4.4 * aim.imag / abs(aim) ** 2

        # The LiDAR turns by half a turn in each step.
        points, self.last_half = np.vstack([self.last_half, input_data["lidar"][1]]), input_data["lidar"][1]
        ahead, right, _, _ = points[(points[:, 0] > 2) & (abs(points[:, 2] + 1) < 0.6)].T
        way = path[: round(6 + 0.4 * speed + speed**2 / 14), None]
        if np.any(abs(ahead + 1j * right - way) < 1.5):
            return carla.VehicleControl(steer=steer, brake=1.0)
        return carla.VehicleControl(steer=steer, throttle=np.clip(0.1 + 0.5 * (self.cruise - speed), 0, 0.7))
