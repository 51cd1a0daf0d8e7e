"""One loader from bytes to blocks, and a reader for each format."""
