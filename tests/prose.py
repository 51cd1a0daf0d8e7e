"""Model-written prose that no weight was fitted on."""

import tomllib
from pathlib import Path

from outliers import Document

PROSE = {
    name: [Document(f"{name}-{number}", text) for number, text in enumerate(texts)]
    for name, texts in tomllib.loads(Path(__file__).with_suffix(".toml").read_text()).items()
}
