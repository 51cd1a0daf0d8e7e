"""Fields that are JSON paths: `outline`, then `places`, `evidence` and `deciding`."""
