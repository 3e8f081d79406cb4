"""Rolls dice and shuffles cards: from the committed seed in a real match, and quickly in a playout."""

import hmac
import struct
from abc import ABC, abstractmethod
from collections.abc import Iterable
from random import Random
from typing import Protocol, TypeVar

T = TypeVar("T")

_WORD_RANGE = 2**32
_WORDS_PER_BLOCK = 8
_BLOCK = struct.Struct(f">{_WORDS_PER_BLOCK}I")


class Dice(ABC):
    """A stream of random draws, from which dice and shuffles are made."""

    @abstractmethod
    def below(self, n: int) -> int:
        """Returns a number from 0 to n − 1, each equally likely."""

    def die(self, sides: int) -> int:
        return self.below(sides) + 1

    def shuffle(self, items: Iterable[T]) -> tuple[T, ...]:
        order = list(items)
        for i in range(len(order) - 1, 0, -1):
            j = self.below(i + 1)
            order[i], order[j] = order[j], order[i]
        return tuple(order)


class Chance(Protocol):
    def stream(self, label: str) -> Dice:
        """Returns the draws for one purpose, such as "deal/2".

        Asking again while deciding the same command continues the stream. A later command must use another
        label, or it would get the same draws again.
        """


class SeededDice(Dice):
    """The stream that the log format defines for a key and a label."""

    def __init__(self, key: bytes, label: str) -> None:
        self._key = key
        self._label = label
        self._words: tuple[int, ...] = ()
        self._words_used = 0

    def below(self, n: int) -> int:
        # The words from this limit up are skipped, because they would favour the low results.
        limit = _WORD_RANGE - _WORD_RANGE % n
        while True:
            index = self._words_used % _WORDS_PER_BLOCK
            if index == 0:
                block = self._words_used // _WORDS_PER_BLOCK
                digest = hmac.digest(self._key, f"{self._label}/{block}".encode(), "sha256")
                self._words = _BLOCK.unpack(digest)
            self._words_used += 1
            if (word := self._words[index]) < limit:
                return word % n

    def last_word(self) -> tuple[int, int, int]:
        """Returns the block number, the index in that block and the value of the latest draw's word."""
        block, index = divmod(self._words_used - 1, _WORDS_PER_BLOCK)
        return block, index, self._words[index]


class SeededChance:
    """The source of all draws in one log entry. Each label has its own stream under the match's key."""

    def __init__(self, key: bytes) -> None:
        self._key = key
        self.streams: dict[str, Dice] = {}

    def stream(self, label: str) -> Dice:
        if label not in self.streams:
            self.streams[label] = SeededDice(self._key, label)
        return self.streams[label]


class QuickChance(Dice):
    """A fast generator for playouts and bots. It ignores labels, and its draws cannot be verified."""

    def __init__(self, seed: int | str | bytes) -> None:
        # random() is the one method whose sequence Python promises to keep between versions.
        self._random = Random(seed).random

    def below(self, n: int) -> int:
        return int(self._random() * n)

    def stream(self, label: str) -> Dice:
        return self
