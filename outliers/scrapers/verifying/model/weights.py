"""The log-odds that a value is foreign and that a batch is broken.

Written by scripts/fit_verify.py.
"""

VALUE_BASE = -3.68
VALUE_WEIGHTS = {
    "new first": 0.22,
    "rare last": 0.49,
    "new last": 0.91,
    "rare decimals": 0.08,
    "new decimals": 1.18,
    "share of new contents": 0.50,
    "lacks contents": 0.70,
    "extra marks": 0.07,
    "lacks marks": 0.22,
    "share of new pairs": 1.15,
    "lacks pairs": 0.18,
    "share of new words": 1.45,
    "longer": 0.76,
    "shorter": 0.51,
    "more tokens": 0.20,
    "fewer tokens": 0.49,
    "more digits": 0.38,
    "fewer digits": 0.27,
    "larger": 0.32,
    "smaller": 0.84,
}

BATCH_BASE = 0.20
BATCH_WEIGHTS = {
    "worst part": 0.26,
    "best of the worst": 1.30,
    "size": 1.08,
    "few among few": 2.74,
    "other categories": 1.47,
    "kept contents": 2.53,
    "kept start": 1.01,
    "varied": 6.26,
    "uniform": 3.20,
    "last token": 1.43,
    "last word": 2.54,
    "fewer digits": 4.97,
    "extended": 3.24,
}
