"""The report's map of a collection."""
