"""Settings of the interpreter, for the processes that are Opinery's own."""

import gc
import os


def tune_process() -> None:
    """Call it before numpy is imported."""
    # A batch makes many small objects and hardly a cycle. By default, looking for cycles takes a fifth of the time.
    gc.set_threshold(200_000, 10, 10)
    # The matrices are small, and idle BLAS threads spin on the cores that other work needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
