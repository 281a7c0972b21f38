"""The search for collisions that perfect perception avoids."""
