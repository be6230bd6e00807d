import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the `nimlab` program, which `cargo test` has built, and gives what it prints."""
    program = Path(os.environ.get("NIMLAB", ROOT / "target/debug/nimlab"))
    if not program.exists() and "CI" not in os.environ:
        pytest.skip("the program is not built")

    def run(*arguments):
        words = [word for argument in arguments for word in (argument.split() if type(argument) is str else [argument])]
        printed = subprocess.run([program, *words], stdout=subprocess.PIPE, text=True, check=True).stdout
        return json.loads(printed) if "json" in words else printed

    return run


@pytest.fixture
def script():
    """Starts a fresh interpreter on some code."""
    started = []

    def start(code, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        started.append(subprocess.Popen([sys.executable, "-u", "-c", textwrap.dedent(code)], text=True, **streams))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
