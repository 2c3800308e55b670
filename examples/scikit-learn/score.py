"""A scorer: CSV on standard input, one risk a line on standard output. Usage: score.py MODEL"""

import pickle
import sys
from pathlib import Path

import pandas as pd

model = pickle.loads(Path(sys.argv[1]).read_bytes())
rows = pd.read_csv(sys.stdin)
print(*model.predict_proba(rows[model.feature_names_in_])[:, 1], sep="\n")
