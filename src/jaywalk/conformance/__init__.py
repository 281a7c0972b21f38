"""The checks behind `jaywalk doctor` and `jaywalk.check_stage`."""
