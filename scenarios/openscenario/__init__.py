"""Reads OpenSCENARIO 1.0 to 1.3 into the same scenario model as YAML."""
