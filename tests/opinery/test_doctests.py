import doctest
import importlib
from pathlib import Path

import pytest

import opinery
from opinery.text.tokenizer import Tokenizer

PACKAGE = Path(opinery.__file__).parent
MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_worked_examples(name):
    helpers = {"tokenize": lambda *texts: Tokenizer()(texts)}
    failed, attempted = doctest.testmod(importlib.import_module(name), extraglobs=helpers, verbose=False)
    assert failed == 0 < attempted
