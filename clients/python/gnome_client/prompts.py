"""Decides which prompts a seat should answer. It does no I/O, so every way of playing a seat shares it.

The caller reads updates and sends answers however it likes, and reports both:

    prompts.receive(update)
    if update := prompts.take():
        with prompts.settle():
            submit(update.snapshot.prompt, choose(update))
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from gnome_api.v1.match_pb2 import Update
from gnome_client.errors import CallFailed, is_superseded
from gnome_client.json_updates import JsonUpdate

U = TypeVar("U", Update, JsonUpdate)


class PromptTracker(Generic[U]):
    """Hands out each of one seat's prompts until an answer to it has been accepted.

    A prompt can arrive more than once, because the server repeats it after a pause, after another seat's
    resignation and when a stream resumes. At most one answer is in flight at a time.
    """

    latest: U
    """This is set once an update has been received."""

    def __init__(self, *, survive_host_faults: bool = False) -> None:
        """With `survive_host_faults`, a fault in the server is treated like a pause, and is not raised."""
        self._survive_host_faults = survive_host_faults
        self._latest_was_taken = True
        self._in_flight_id: int | None = None
        self._answered_id = 0

    def receive(self, update: U) -> None:
        """Records an update. It replaces any earlier one whose prompt has not been taken yet."""
        self.latest = update
        self._latest_was_taken = False

    def take(self) -> U | None:
        """Returns the update whose prompt should be answered now, if any. Call `settle` or `fail` next."""
        if self._in_flight_id is not None or self._latest_was_taken:
            return None
        prompt = self.latest.snapshot.prompt
        if not prompt.choices or prompt.id <= self._answered_id:  # Only the prompted seat is sent choices.
            return None
        self._latest_was_taken = True
        self._in_flight_id = prompt.id
        return self.latest

    @contextmanager
    def settle(self) -> Iterator[None]:
        """Marks the taken prompt as answered if the block ends normally, and passes CallFailed to `fail`."""
        assert self._in_flight_id is not None, "no prompt has been taken"
        try:
            yield
        except CallFailed as failure:
            self.fail(failure)
        else:
            self._answered_id, self._in_flight_id = self._in_flight_id, None

    def fail(self, failure: CallFailed) -> None:
        """Raises the failure unless the answer was superseded. The prompt is taken again if it is resent."""
        self._in_flight_id = None
        is_host_fault = failure.code == "HOST_FAULT"
        if not (is_superseded(failure) or (is_host_fault and self._survive_host_faults)):
            raise failure
