"""A thin client for a gnome-rules server, in a blocking and an asyncio form. It contains no game rules.

It retries calls idempotently, resumes streams, sends entropy, signs moves and saves receipts.
"""

try:
    from gnome_client.aio import AsyncClient, AsyncSeat
    from gnome_client.errors import CallFailed
    from gnome_client.sync import Client, Seat
    from gnome_client.ticket import Ticket
    from gnome_client.tournament import attend, take_seat
except ModuleNotFoundError as error:
    message = f"gnome_client needs {error.name}. Install gnome-rules with its dependencies: pip install ."
    raise ModuleNotFoundError(message, name=error.name) from None

__all__ = ["AsyncClient", "AsyncSeat", "CallFailed", "Client", "Seat", "Ticket", "attend", "take_seat"]
