"""A module for each kind of fault in a field. `verification.py` lists the checks in order."""
