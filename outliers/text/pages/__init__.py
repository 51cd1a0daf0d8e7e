"""What is in an HTML page: its main text, its structured data, and its problems."""
