"""The docstrings' examples, the manual's and the README's, and the stubs."""

import doctest
import importlib
import pathlib
import pkgutil
import re
import subprocess
import sys

import nimlab
import pytest
from conftest import ROOT

MODULES = ["nimlab"] + [module.name for module in pkgutil.walk_packages(nimlab.__path__, "nimlab.")]


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    names = {"nimlab": nimlab, "Game": nimlab.Game, "envs": nimlab.envs, "pathlib": pathlib}
    assert doctest.testmod(importlib.import_module(name), extraglobs=names).failed == 0


@pytest.mark.parametrize("page", ["python.md", "python-training.md"])
def test_manual(page):
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, page, page, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert outcome.attempted > 0 and outcome.failed == 0


def test_readme(capsys):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    assert len(example.splitlines()) < 10
    exec(example, {})
    assert re.search(r"grundy.*cautious", capsys.readouterr().out, re.DOTALL)
    assert pathlib.Path("lasker.svg").read_text().startswith("<svg")


def test_stubs_fit_the_native_module():
    settings = ROOT / "pyproject.toml"
    stubtest = [sys.executable, "-m", "mypy.stubtest", "--mypy-config-file", settings, "nimlab._nimlab"]
    done = subprocess.run(stubtest, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_extras_are_optional(script):
    done = script("""
        import sys
        sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
        from nimlab import envs
        print(envs.label("nim", [[1, 2]]).grundy)
    """)
    assert done.communicate(timeout=120) == ("[3]\n", "")
