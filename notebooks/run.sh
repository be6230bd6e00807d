#!/bin/sh
# Installs what the notebooks need, and runs them all: notebooks/run.sh [FOLDER]
# Without FOLDER their output is updated in place. NIMLAB names the program for R; without it, it is built.
# nimlab and the other Python packages go into .venv; R and pandoc must be installed.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
out=$(cd "${1:-$here}" && pwd)
cd "$here"
if [ -z "${NIMLAB:-}" ]; then
    cargo build --release
    NIMLAB=$here/../target/release/nimlab
fi
export NIMLAB

python3 -m venv ../.venv
../.venv/bin/pip install --quiet "..[gymnasium]" -r requirements.txt
PATH=$here/../.venv/bin:$PATH
TQDM_DISABLE=1 jupyter nbconvert --to notebook --execute --ExecutePreprocessor.record_timing=False --output-dir "$out" ./*.ipynb

Rscript -e 'if (!requireNamespace("rmarkdown", quietly = TRUE)) install.packages("rmarkdown")' \
    -e 'rmarkdown::render("class-exercise.Rmd", output_dir = commandArgs(TRUE), quiet = TRUE)' "$out"
