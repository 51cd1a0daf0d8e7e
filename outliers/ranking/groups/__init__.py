"""Judge each row against its own group: it may fit another group better, or none."""
