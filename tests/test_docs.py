"""Runs the examples in the docstrings, the README and docs/."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import pytest

import pymixsim

ROOT = Path(__file__).parents[1]
MODULES = [module.name for module in pkgutil.walk_packages(pymixsim.__path__, "pymixsim.")]
DOCSTRINGS = [
    test
    for name in MODULES
    for test in doctest.DocTestFinder().find(importlib.import_module(name))
    if test.examples
]
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "```python" in page.read_text()
]


def check(test):
    results = doctest.DocTestRunner(
        optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    ).run(test)
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize("test", DOCSTRINGS, ids=lambda test: test.name)
def test_docstring(test):
    check(test)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
    assert all(block.startswith(">>> ") for block in blocks)
    check(doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, str(page), 0))
