"""What happens: the scenario format, its library and its roads."""
