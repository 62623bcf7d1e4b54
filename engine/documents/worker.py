"""Runs functions in a child process, so that one that crashes, hangs or fills the memory ends only that process."""

import asyncio
import os
import pickle
import resource
import signal
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

LOW_PRIORITY = 10
_LENGTH = struct.Struct("<Q")
# At low priority on a busy machine, a second of work takes many on the clock.
_CLOCK_TO_CPU = 20


class WorkerLost(Exception):
    """The child ended before it gave a result."""


class OutOfTime(WorkerLost):
    pass


class Worker:
    """It starts with the first call, and again after it was lost. One call at a time."""

    def __init__(self, niceness: int = LOW_PRIORITY, memory_bytes: int = 0) -> None:
        self._settings = str(niceness), str(memory_bytes), str(os.getpid())
        self._process: asyncio.subprocess.Process | None = None

    async def call(self, function: Callable[..., T], *arguments: Any, cpu_seconds: float = 0) -> T:
        """Returns or raises what the function does. It must be one that can be imported by its name."""
        try:
            async with asyncio.timeout(cpu_seconds * _CLOCK_TO_CPU + 60 if cpu_seconds else None):
                result, error = await self._exchange(pickle.dumps((function, arguments, cpu_seconds)))
        except (asyncio.IncompleteReadError, ConnectionError, TimeoutError) as lost:
            status = await self._process.wait() if self._process and not isinstance(lost, TimeoutError) else None
            await self.aclose()
            raise (OutOfTime if status in (None, -signal.SIGPROF) else WorkerLost)(status) from None
        except BaseException:
            await self.aclose()
            raise
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    async def _exchange(self, request: bytes) -> Any:
        if self._process is None:
            # -P: the working directory may be the document folder, whose files must never be imported.
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", __name__, *self._settings),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.writelines([_LENGTH.pack(len(request)), request])
        await self._process.stdin.drain()
        (length,) = _LENGTH.unpack(await self._process.stdout.readexactly(_LENGTH.size))
        return pickle.loads(await self._process.stdout.readexactly(length))

    async def aclose(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _serve(niceness: int, memory_bytes: int, parent: int) -> None:
    # Before any thread starts: on Linux each has its own priority.
    os.nice(niceness)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes or -1, resource.getrlimit(resource.RLIMIT_DATA)[1]))
    with suppress(OSError):
        # Where the machine's memory runs out first, Linux should end this process and not the service.
        Path("/proc/self/oom_score_adj").write_text("1000" if memory_bytes else "500")
    # What a library prints must not get among the results.
    requests, results = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while length := requests.read(_LENGTH.size):
        function, arguments, cpu_seconds = pickle.loads(requests.read(*_LENGTH.unpack(length)))
        # Its signal ends the process, also inside a library's own code.
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        try:
            outcome = pickle.dumps((function(*arguments), None))
        except Exception as error:
            outcome = pickle.dumps((None, error))
        signal.setitimer(signal.ITIMER_PROF, 0)
        results.write(_LENGTH.pack(len(outcome)) + outcome)
        results.flush()


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))
