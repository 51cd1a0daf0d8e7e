"""What each feature adds to the log-odds that a place holds the field.

scripts/fit_repair.py writes weights.json. Most features run from 0 to 1.
"""

import json
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
