"""Which search results fit a query or a domain."""
