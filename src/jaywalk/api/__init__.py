"""The Python functions behind `jaywalk.run`, `jaywalk.study` and the other public names."""
