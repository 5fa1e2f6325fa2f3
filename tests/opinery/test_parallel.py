import multiprocessing

import pytest

from opinery.analysis import analyzer as analyzer_module
from opinery.analysis import batch, parallel
from opinery.analysis.analyzer import Analyzer
from opinery.base.events import Comment
from opinery.model.folder import Model

COMMENTS = [Comment(id=str(n), photo=f"p{n % 7}", text=f"{('Great', 'Awful')[n % 3 == 0]} light") for n in range(60)]


@pytest.mark.parametrize("killed_after", [5, 55])
def test_a_killed_helper_changes_no_result(monkeypatch, killed_after):
    monkeypatch.setattr(analyzer_module, "_BATCH_CHARACTERS", 1)
    monkeypatch.setattr(parallel, "_MOST_WAITING", 10)  # so that the later kill finds a helper at work
    others = set(multiprocessing.active_children())

    def comments():
        yield from COMMENTS[:killed_after]
        (helper,) = set(multiprocessing.active_children()) - others
        helper.kill()
        yield from COMMENTS[killed_after:]

    helped = batch.photo_rows(Analyzer(Model.shipped(), processes=2), comments())
    assert helped == batch.photo_rows(Analyzer(Model.shipped()), COMMENTS)
