"""The loop's one stage interface, the stages that implement it, and the wrappers for faults, repairs and caching."""
