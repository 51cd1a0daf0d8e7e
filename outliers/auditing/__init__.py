"""The audit of a site: what was slipped into its pages, judged by its own content."""
