"""The default method. docs/methods/ranking.md explains it."""
