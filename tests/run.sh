#!/bin/sh
# Runs all tests: Rust's, the Python package's and the page's. Beside Rust it needs Python 3.11, Node 20 and Chromium.
# Python's packages go into .venv, and Node's into tests/browser/node_modules.
set -eu
cd "$(dirname "$0")/.."
python3 -m venv .venv
PATH=$PWD/.venv/bin:$PATH
pip install --quiet ".[test]" pandas pyarrow
[ -d tests/browser/node_modules ] || npm --prefix tests/browser ci --no-audit --no-fund

# The other two use the program that this builds.
cargo test
pytest --quiet
npm --prefix tests/browser test
