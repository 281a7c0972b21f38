"""What runs in the agent's own interpreter. It must work on Python 3.9 with NumPy 1, and without jaywalk."""
