"""The safety gate, which compares a changed system with a stored study on paired episodes."""
