"""Keeps BLAS to one thread. Its own threads would compete with ours, and change the last digits
of a result with the number of cores."""

from contextlib import ContextDecorator, ExitStack
from threading import Lock

from threadpoolctl import ThreadpoolController


class _OneThread(ContextDecorator):
    """The limit is the whole process's, so it holds until its last user leaves."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._users = 0
        self._limit = ExitStack()
        self._libraries: ThreadpoolController | None = None

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._libraries = self._libraries or ThreadpoolController()
                self._limit.enter_context(self._libraries.limit(limits=1, user_api="blas"))

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limit.close()


one_blas_thread = _OneThread()
