"""Configuration: its base class, YAML files, bundled libraries and component registries."""
