# A CARLA Leaderboard agent: jaywalk run ncap/cpna --agent examples/leaderboard.yaml
use: leaderboard
agent: leaderboard_agent.py
