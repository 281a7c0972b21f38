"""The parts of the reader of ROS 2 bags: their topics, and their tree of frames. They need `rosbags`."""
