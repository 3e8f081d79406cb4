import asyncio
from contextlib import suppress

import pytest

from gnome_server.store.postgres.cancellation import keeping_cancellation


@pytest.mark.parametrize("fails", [False, True])
def test_a_task_ends_cancelled_even_if_the_cancellation_is_swallowed_or_turned_into_another_error(fails):
    async def stubborn():
        with keeping_cancellation():
            with suppress(asyncio.CancelledError):
                await asyncio.sleep(60)
            if fails:
                raise ConnectionError

    async def cancelled():
        task = asyncio.create_task(stubborn())
        await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        return task.cancelled()

    assert asyncio.run(cancelled())
