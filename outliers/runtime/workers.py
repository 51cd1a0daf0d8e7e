"""Pools of worker processes that start in any script, notebook or command."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.context import SpawnContext, SpawnProcess
from multiprocessing.process import BaseProcess
from types import ModuleType

_MAX_WORKERS = 61  # Windows waits on no more.
_PR_SET_PDEATHSIG = 1
_ONE_START_AT_A_TIME = threading.Lock()


def start_pool(jobs: int) -> ProcessPoolExecutor:
    """The pool's tasks must not refer to `__main__`. The program's own start method is not used.

    Use a pool from one thread: on Linux, a worker ends with the thread whose task started it.
    """
    # Forking spares each worker its imports, but is unsafe beside threads, such as the fetcher's.
    on_linux = sys.platform == "linux"
    can_fork = on_linux and threading.active_count() == 1
    context = multiprocessing.get_context("fork") if can_fork else _Context()
    return ProcessPoolExecutor(min(jobs, _MAX_WORKERS), context, _prepare_worker, (on_linux,))


def may_start_workers() -> bool:
    """A worker of `multiprocessing.Pool` or of Dask may not have children."""
    return not multiprocessing.current_process().daemon


def keep_freed_memory() -> None:
    """Once glibc has freed a block this large, it reuses smaller ones instead of unmapping them."""
    bytes(30_000_000)


def _prepare_worker(on_linux: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to answer.
    keep_freed_memory()
    if on_linux:
        _have_kernel_end_worker()
    # This serves other systems, and a parent that died before the kernel was asked.
    parent = multiprocessing.parent_process()
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()


def _have_kernel_end_worker() -> None:
    """Unlike a thread, the kernel can end an orphan whose parser holds the GIL."""
    with suppress(ImportError, OSError, AttributeError):  # Python can be built without ctypes.
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def _exit_after(parent: BaseProcess) -> None:
    parent.join()
    os._exit(1)


class _Process(SpawnProcess):
    def start(self) -> None:
        """A spawned process runs the user's script again, unless it is told of none."""
        with _ONE_START_AT_A_TIME:
            script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = script


class _Context(SpawnContext):
    Process = _Process
