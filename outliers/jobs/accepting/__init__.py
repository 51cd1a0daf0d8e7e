"""`--accept`: the pages and findings that someone has reviewed."""
