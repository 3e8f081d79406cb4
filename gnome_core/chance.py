"""Dice and shuffles: committed ones for real matches, and quick ones for playouts."""

import hmac
import struct
from abc import ABC, abstractmethod
from collections.abc import Iterable
from random import Random
from typing import Protocol, TypeVar

T = TypeVar("T")

_WORD_RANGE = 2**32
_WORDS_OF_A_BLOCK = struct.Struct(">8I")


class Dice(ABC):
    """One continuing stream of draws."""

    @abstractmethod
    def below(self, n: int) -> int:
        """From 0 to n − 1, each as likely as the next."""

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
        """The draws for one purpose, such as "deal/2".

        Asking again while deciding the same command continues the stream. A later command must use another
        label, or it would get the same draws again.
        """


class SeededDice(Dice):
    """The stream that the log format defines for a key and a label."""

    def __init__(self, key: bytes, label: str) -> None:
        self._key = key
        self._label = label
        self._blocks = 0
        self._words: list[int] = []

    def below(self, n: int) -> int:
        unbiased = _WORD_RANGE - _WORD_RANGE % n
        while True:
            if not self._words:
                block = hmac.digest(self._key, f"{self._label}/{self._blocks}".encode(), "sha256")
                self._words = list(reversed(_WORDS_OF_A_BLOCK.unpack(block)))
                self._blocks += 1
            word = self._words.pop()
            if word < unbiased:
                return word % n


class SeededChance:
    """The chance of one log entry."""

    def __init__(self, key: bytes) -> None:
        self._key = key
        self.streams: dict[str, Dice] = {}

    def stream(self, label: str) -> Dice:
        if label not in self.streams:
            self.streams[label] = SeededDice(self._key, label)
        return self.streams[label]


class QuickChance(Dice):
    """Chance for playouts and bots. It ignores labels, hashes nothing and proves nothing."""

    def __init__(self, seed: int | str | bytes) -> None:
        # random() is the one method whose sequence Python promises to keep between versions.
        self._random = Random(seed).random

    def below(self, n: int) -> int:
        return int(self._random() * n)

    def stream(self, label: str) -> Dice:
        return self
