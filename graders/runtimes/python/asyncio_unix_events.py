"""Stands in for asyncio.unix_events: an event loop that needs no socket, signal or thread."""

import time
from asyncio import base_events, events
from collections.abc import Callable
from typing import Any

__all__ = "DefaultEventLoopPolicy", "EventLoop", "SelectorEventLoop"


class Clock:
    """A selector with nothing to wait for but time."""

    def select(self, timeout: float | None) -> list[object]:
        if timeout is None:
            raise RuntimeError("every task is waiting, and nothing can wake one")
        time.sleep(timeout)
        return []


class SelectorEventLoop(base_events.BaseEventLoop):
    _selector = Clock()

    def _process_events(self, ready: list[object]) -> None:
        pass

    def _write_to_self(self) -> None:
        pass

    def run_in_executor(self, executor: Any, func: Callable[..., Any], *args: Any) -> Any:  # type: ignore[override]
        async def call() -> Any:
            return func(*args)

        return self.create_task(call())


class DefaultEventLoopPolicy(events.BaseDefaultEventLoopPolicy):
    _loop_factory = SelectorEventLoop


EventLoop = SelectorEventLoop
