"""Other watchers' jobs, put in the words of our options. Nothing in them is ever run."""
