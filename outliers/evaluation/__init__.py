"""How well a ranking or a list of results agrees with labels."""
