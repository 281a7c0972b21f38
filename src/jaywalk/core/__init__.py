"""Records that pass between stages, and the tools that every other folder shares."""
