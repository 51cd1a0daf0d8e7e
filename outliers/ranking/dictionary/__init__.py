"""The domain dictionary: its contents, how they are counted, and its file."""
