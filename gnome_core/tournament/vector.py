"""An immutable sequence that is cheap to copy with one item changed."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Generic, TypeVar

from gnome_core.values import Value

T = TypeVar("T")

_CHUNK = 64


class Vector(Value, Generic[T]):
    """Items are kept in chunks, and chunks in blocks, so a changed copy shares nearly all with its original.

    A change to one of 100,000 items copies about 150 references, where a flat tuple would copy them all.
    """

    blocks: tuple[tuple[tuple[T, ...], ...], ...] = ()
    size: int = 0

    def __repr__(self) -> str:
        return f"Vector({list(self)})"

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(chain.from_iterable(self.blocks))

    def __getitem__(self, index: int) -> T:
        """A negative index raises IndexError, so a bad number in a log cannot select the wrong item."""
        if index < 0:
            raise IndexError(index)
        return self.blocks[index // _CHUNK**2][index // _CHUNK % _CHUNK][index % _CHUNK]

    def put(self, index: int, item: T) -> "Vector[T]":
        """Returns a copy with one item replaced."""
        if index < 0:
            raise IndexError(index)
        outer, inner = index // _CHUNK**2, index // _CHUNK % _CHUNK
        blocks = [*self.blocks]
        block = [*blocks[outer]]
        chunk = [*block[inner]]
        chunk[index % _CHUNK] = item
        block[inner] = tuple(chunk)
        blocks[outer] = tuple(block)
        return Vector(tuple(blocks), self.size)

    def extend(self, items: Iterable[T]) -> "Vector[T]":
        """Returns a copy with the items added at the end."""
        added = tuple(items)
        last_block = self.blocks[-1] if self.blocks else ((),)
        chunks = last_block[:-1] + _split(last_block[-1] + added)
        return Vector(self.blocks[:-1] + _split(chunks), self.size + len(added))

    def after(self, count: int) -> list[T]:
        """Returns all but the first `count` items."""
        return [self[index] for index in range(count, self.size)]


def _split(items: tuple[T, ...]) -> tuple[tuple[T, ...], ...]:
    return tuple([items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK)])
