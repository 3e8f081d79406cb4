"""Makes raw requests, where the client's retries and checks would hide the server's behaviour."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pkgutil import iter_modules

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
    return getattr(client._channel, shape)(f"/{method.containing_service.full_name}/{name}")


def play_stream(client, token, requests):
    return client._routes.route(pb.PlayRequest)(requests, metadata=client._routes.metadata(token), timeout=60)


def at_once(client, requests, token=""):
    def ask(request):
        try:
            return client.call(request, token)
        except CallFailed as failed:
            return failed.status.name

    with ThreadPoolExecutor(len(requests)) as threads:
        return list(threads.map(ask, requests))
