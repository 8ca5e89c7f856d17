"""How long work says where it has got to, and is stopped."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

# Called with what is being done and the share of it done. It may raise CancelledError.
Progress = Callable[[str, float], None]
Item = TypeVar("Item")
_EVERY = 500


class CancelledError(Exception):
    pass


def unwatched(what: str, share: float) -> None:
    """For work that nobody is waiting on."""


def watched(items: Iterable[Item], count: int, what: str, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        if done % _EVERY == 0:
            progress(what, done / max(count, 1))
        yield item
