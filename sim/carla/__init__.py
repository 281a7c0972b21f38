"""The CARLA backend. Only a child process, which runs `session`, imports the official client."""
