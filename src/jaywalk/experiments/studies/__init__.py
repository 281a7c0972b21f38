"""Many episodes: plans, workers, the journal that lets them resume, and their statistics."""
