"""Points with missing values, which are NaN. Read `observed.py` first: it has the formulas."""
