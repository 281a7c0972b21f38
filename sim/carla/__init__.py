"""The CARLA backend. Only `session`, which runs in a child process, imports the official client."""
