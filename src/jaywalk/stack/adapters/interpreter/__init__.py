"""Runs a user's class in another Python environment, which needs only NumPy.

`client` and `remote_code` run in jaywalk. `start`, `server`, `server_files` and `stand_ins` run in the other
interpreter, and `wire` and `shared_arrays` in both.
`portable` rewrites those, and the records, for Python 3.9.
"""
