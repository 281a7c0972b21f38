"""Components that stand for a system in another process: another interpreter, ROS 2 nodes, a Leaderboard agent."""
