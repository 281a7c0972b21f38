"""The search for failures that perfect perception avoids."""
