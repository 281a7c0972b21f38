"""Find out which perception error caused the crash."""
