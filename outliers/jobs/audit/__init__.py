"""The audit as a whole job: reading, saved sites, cloaking, and what was accepted."""
