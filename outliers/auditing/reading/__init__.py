"""From documents to the snippets and links that the checks judge."""
