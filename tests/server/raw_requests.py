"""Makes raw requests, where the client's retries and checks would hide the server's behaviour."""

import uuid
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pkgutil import iter_modules
from queue import SimpleQueue

import pytest

import gnome_api.v1
from gnome_api.v1 import match_service_pb2 as pb
from gnome_client import CallFailed

METHODS = {
    method.name: method
    for module in iter_modules(gnome_api.v1.__path__)
    if module.name.endswith("_pb2")
    for service in import_module(f"gnome_api.v1.{module.name}").DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


def new_id():
    return str(uuid.uuid4())


def command(table, prompt, **fields):
    move = {} if {"text", "command"} & set(fields) else {"text": prompt.default.text}
    return pb.SubmitCommandRequest(
        **{"request_id": new_id(), "match_id": table.id, "prompt_id": prompt.id} | move | fields
    )


def failure(call, *arguments, **options):
    def call_to_the_end():
        result = call(*arguments, **options)
        list(result if hasattr(result, "__next__") else ())

    with pytest.raises(CallFailed) as caught:
        call_to_the_end()
    return caught.value


def status(call, *arguments, **options):
    return failure(call, *arguments, **options).status.name


def raw(client, name):
    """Returns a callable for the method that takes and returns bytes."""
    method = METHODS[name]
    shape = "_".join(
        "stream" if many else "unary" for many in (method.client_streaming, method.server_streaming)
    )
    return getattr(client._connections.current.channel, shape)(
        f"/{method.containing_service.full_name}/{name}"
    )


def play_stream(client, token, requests, kind=pb.PlayRequest):
    connection = client._connections.current
    return connection.route(kind)(requests, metadata=connection.metadata(token), timeout=60)


class ManySeats:
    """A PlayMany stream, on which each seat's responses can be read apart from the others'."""

    def __init__(self, client):
        self.batches = []
        self._outgoing, self._unread = SimpleQueue(), defaultdict(deque)
        self.call = play_stream(client, "", iter(self._outgoing.get, None), pb.PlayManyRequest)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.finish_sending()
        self.call.cancel()

    def send(self, *requests):
        self._outgoing.put(pb.PlayManyRequest(requests=requests))

    def finish_sending(self):
        self._outgoing.put(None)

    def next(self, handle):
        while not self._unread[handle]:
            self.batches.append(batch := next(self.call))
            for response in batch.responses:
                self._unread[response.handle].append(response)
        return self._unread[handle].popleft()

    def until(self, handle, kind):
        """Returns the seat's next response of that kind, and drops those before it."""
        while not (response := self.next(handle)).HasField(kind):
            assert not response.HasField("end"), response
        return response


def opening(handle, seat, **options):
    fields = {"match_id": seat.ticket.match_id, "token": seat.ticket.token} | options
    return {"handle": handle, "open": fields}


def at_once(client, requests, token=""):
    def ask(request):
        try:
            return client.call(request, token)
        except CallFailed as failed:
            return failed.status.name

    with ThreadPoolExecutor(len(requests)) as threads:
        return list(threads.map(ask, requests))
