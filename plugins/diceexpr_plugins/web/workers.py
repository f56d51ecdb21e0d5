"""Running requests in other processes, since a thread could not be stopped."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Thread
from typing import Any, Protocol

import diceexpr as dx
from diceexpr_plugins.web import api

MOST_WORKERS = 8
MOST_SECONDS = 60  # Work is counted, so only a plugin that fails to count its own gets this far.
_SPARES = 2
_GRACE_SECONDS = 0.5  # Most abandoned work ends sooner than a new worker could start.


class _Pipe(Protocol):
    def send(self, message: object, /) -> None: ...
    def recv(self) -> tuple[str, bytes]: ...


def _work(engine: dx.Engine, pipe: _Pipe, is_light: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which ends this.
    Thread(target=_end_with_server, daemon=True).start()
    api.warm_up(engine)
    respond = api.respond_if_light if is_light else api.respond
    with suppress(EOFError, OSError):
        while True:
            pipe.send(respond(engine, *pipe.recv()))


def _end_with_server() -> None:
    """End this worker even if the server is killed, and so cannot."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


class _Worker:
    def __init__(self, engine: dx.Engine, is_light: bool) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(engine, theirs, is_light), daemon=True)
        self._process.start()
        theirs.close()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def respond(self, action: str, body: bytes) -> api.Response:
        try:
            self._pipe.send((action, body))
            response: api.Response = self._pipe.recv()
        except (EOFError, OSError):
            self.kill()
            return api.refusal(500, "The worker stopped before it answered.", "plugin")
        return response

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


class Workers:
    """A pool for any request, and one worker that is kept for light ones while that is busy."""

    def __init__(self, engine: dx.Engine) -> None:
        self._any = _Pool(engine, MOST_WORKERS, is_light=False)
        self._light = _Pool(engine, 1, is_light=True)

    async def respond(self, action: str, body: bytes, abandoned: Awaitable[object]) -> api.Response:
        """Return the response to a request, unless its sender leaves or its time runs out."""
        gone = asyncio.ensure_future(abandoned)
        try:
            if len(self._any.busy) >= _SPARES:
                response = await self._light.respond(action, body, gone)
                if response != api.TOO_HEAVY:
                    return response
            return await self._any.respond(action, body, gone)
        finally:
            gone.cancel()

    def close(self) -> None:
        self._any.close()
        self._light.close()


class _Pool:
    """Processes that each take one request at a time. Some always stand ready, up to the most."""

    def __init__(self, engine: dx.Engine, most: int, *, is_light: bool) -> None:
        self._engine, self._most, self._is_light = engine, most, is_light
        self._idle: list[_Worker] = []
        self.busy: set[_Worker] = set()
        self._turns = asyncio.Semaphore(most)
        self._waiters = ThreadPoolExecutor(most)
        self._keep_ready(_SPARES)

    async def respond(self, action: str, body: bytes, gone: asyncio.Future[Any]) -> api.Response:
        async with self._turns:
            if gone.done():
                return api.refusal(400, "The request was cut short.")
            self._keep_ready(1)
            worker = self._idle.pop()
            self.busy.add(worker)
            self._keep_ready(1)
            loop = asyncio.get_running_loop()
            work = loop.run_in_executor(self._waiters, worker.respond, action, body)
            try:
                await asyncio.wait(
                    [work, gone], timeout=MOST_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                await asyncio.wait([work], timeout=_GRACE_SECONDS)
                if work.done():
                    return work.result()
                return api.refusal(503, f"This was stopped after {MOST_SECONDS} seconds.", "limit")
            finally:
                self.busy.remove(worker)
                if work.done():
                    self._idle.append(worker)
                else:
                    worker.kill()

    def close(self) -> None:
        for worker in [*self._idle, *self.busy]:
            worker.kill()

    def _keep_ready(self, count: int) -> None:
        """Start workers until this many are idle. The last of the list is the warmest."""
        self._idle = [worker for worker in self._idle if worker.is_alive()]
        while len(self._idle) < min(count, self._most - len(self.busy)):
            self._idle.insert(0, _Worker(self._engine, self._is_light))
