description: The bundled LiDAR stack, with a ROS 2 node as its tracker.
extends: lidar
tracking:
  use: ros2
  # It runs in this file's folder. Write the path of your ROS installation.
  launch: source /opt/ros/jazzy/setup.bash && /usr/bin/python3 tracker_node.py
