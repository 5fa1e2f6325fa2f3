"""Spreads batches over processes once there turn out to be many. Results keep their order."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, suppress
from ctypes import Array, c_char
from typing import Any, TypeAlias, TypeVar

from opinery.analysis.analyzer import Analyzer, in_batches, isolating_failures
from opinery.base.errors import BadEvent
from opinery.base.events import Comment, Event, Review
from opinery.base.tuning import tune_process
from opinery.model.folder import Model

Result = TypeVar("Result")
Job: TypeAlias = Callable[[Analyzer, Sequence[Any]], Sequence[Result]]  # a module-level function, so it pickles

_BATCHES_BEFORE_HELP = 4  # a helper takes about a second to start
_MOST_HELPERS = 7  # past that, this process can't read and sum fast enough
_QUEUED_PER_HELPER = 2
_MOST_WAITING = 50  # batches that are done, behind one that is not

_helpers_analyzer: Analyzer


def analysed(
    analyzer: Analyzer, job: Job[Result], events: Iterable[Event]
) -> Iterator[tuple[list[Event], list[Result | BadEvent]]]:
    """Each batch, with a result for each of its texts.

    This process takes whatever its helpers have no room for, and all of their work if one is killed.
    """

    def analyse_here(batch: list[Event]) -> list[Result | BadEvent]:
        return isolating_failures(analyzer, job, _texts(batch))

    def take_first() -> tuple[list[Event], list[Result | BadEvent]]:
        batch, future = waiting.popleft()
        try:
            return batch, future.result()
        except BrokenExecutor:
            return batch, analyse_here(batch)

    helpers = min(analyzer.processes - 1, _MOST_HELPERS)
    waiting: deque[tuple[list[Event], Future[list[Result | BadEvent]]]] = deque()
    pool = None
    with ExitStack() as running:
        for number, batch in enumerate(in_batches(events)):
            if helpers and number == _BATCHES_BEFORE_HELP:
                pool = helper_processes(analyzer.model, helpers)
                running.callback(pool.shutdown, cancel_futures=True)
            future = None
            if pool and sum(not each.done() for _, each in waiting) < helpers * _QUEUED_PER_HELPER:
                with suppress(BrokenExecutor):
                    future = pool.submit(_help, job, _texts(batch))
            if not future:
                future = Future()
                future.set_result(analyse_here(batch))
            waiting.append((batch, future))
            while waiting and (waiting[0][1].done() or len(waiting) > _MOST_WAITING):
                yield take_first()
        while waiting:
            yield take_first()


def helper_processes(model: Model, count: int) -> ProcessPoolExecutor:
    """Each has an analyzer of its own, and ends with this process."""
    context, pickled = multiprocessing.get_context("spawn"), pickle.dumps(model)
    # Sent through a pipe, the model would block this process for ever if a helper were killed as it starts.
    shared = context.RawArray(c_char, len(pickled))
    shared.raw = pickled
    return ProcessPoolExecutor(count, context, _start, (shared,))


def its_analyzer() -> Analyzer:
    """In a helper process."""
    return _helpers_analyzer


def _texts(batch: list[Event]) -> list[Review | Comment]:
    return [event for event in batch if isinstance(event, Review | Comment)]


def _start(pickled_model: "Array[c_char]") -> None:
    global _helpers_analyzer
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops us
    threading.Thread(target=_end_with_parent, daemon=True).start()
    tune_process()
    _helpers_analyzer = Analyzer(pickle.loads(pickled_model.raw))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _help(job: Job[Result], texts: Sequence[Any]) -> list[Result | BadEvent]:
    return isolating_failures(_helpers_analyzer, job, texts)
