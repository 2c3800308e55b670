#!/usr/bin/env bash
# From COMPAS to a gate, reasons and a report. Usage: audit.sh FILE [FOLDER]
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd)"
folder="${2:-out/scikit-learn}"
fair() { node "$here/../../apps/cli/dist/fair.js" "$@"; }

mkdir -p "$folder"
python "$here/train.py" "${1:?Name the COMPAS file.}" "$folder"
cp "$here/score.py" "$here/compas.dag" "$folder"
cd "$folder"

fair adapt training.csv --graph compas.dag --protected race --baseline White --outcome two_year_recid --id person \
  --save twins.fair --json >twins.json

fair audit audited.csv --model twins.fair --scorer "python score.py risk.pickle" \
  --outcome two_year_recid --favorable low --replicates 200 --draws 20 \
  --min demographicParityRatio=0.8 --max flipped=0.05 \
  --reasons reasons.csv --report report.html "${@:3}"
