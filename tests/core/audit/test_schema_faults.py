"""A verdict depends on the record and its type, and never on how msgspec words an error."""

import msgspec
import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.games import sweet
from tests.core.audit.hosts import Forgery, eventful, found, holder

MATCH = eventful("sweet", keyed=())
LAST = MATCH.position.seq


@pytest.fixture(params=["Quite another message", "Object contains unknown field `x` - at `$.y`"])
def reworded(request, monkeypatch):
    monkeypatch.setattr(msgspec.ValidationError, "__str__", lambda _: request.param, raising=False)
    with pytest.raises(msgspec.ValidationError) as raised:
        msgspec.convert("", int)
    assert str(raised.value) == request.param


def with_changes(changes):
    forgery = Forgery(MATCH.log)
    for path, value in changes.items():
        holder(forgery.records, path)[path[-1]] = value
    return forgery.reread_header().sealed()


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({(0, "new"): 1}, ("cannot_check", 0, "unknown")),
        ({(0, "clock", "new"): 1}, ("cannot_check", 0, "unknown")),
        ({(0, "options", "points", "new"): 1}, ("cannot_check", 0, "unknown")),
        ({(4, "command", "new"): 1}, ("cannot_check", 4, "unknown")),
        ({(3, "events", 1, "new"): 1}, ("cannot_check", 3, "unknown")),
        ({(-1, "new"): 1}, ("cannot_check", LAST, "unknown")),
        ({(0, "seats"): "3"}, ("invalid", 0, "header")),
        ({(0, "options", "deals"): {"new": 1}}, ("invalid", 0, "header")),
        ({(4, "at"): "noon"}, ("invalid", 4, "entry")),
        ({(4, "command"): {"new": 1, "type": "cheat"}}, ("invalid", 4, "entry")),
        ({(4, "a"): 1, (4, "at"): "noon"}, ("cannot_check", 4, "unknown")),
        ({(4, "at"): "noon", (4, "z"): 1}, ("invalid", 4, "entry")),
    ],
    ids=str,
)
@pytest.mark.usefixtures("reworded")
def test_only_an_unknown_field_excuses_a_record_that_does_not_fit(changes, expected):
    assert found(with_changes(changes)) == expected


def test_an_unknown_field_is_named_with_its_place():
    fault = gnomes.verify(with_changes({(3, "events", 1, "new"): 1})).fault
    assert 'the field "new" is unknown' in fault.message
    assert fault.path == "events[1].new"


@pytest.mark.usefixtures("reworded")
def test_a_bad_typed_option_is_refused_with_its_key():
    options = sweet.Options(points=replace(sweet.Options().points, joker="many"))
    with pytest.raises(gnomes.Refusal) as raised:
        gnomes.new_match("sweet", options=options)
    assert (raised.value.code, raised.value.details["field"]) == ("BAD_OPTION", "points.joker")


@pytest.mark.usefixtures("reworded")
def test_a_bad_typed_command_is_still_refused_as_malformed():
    assert gnomes.new_match("sweet").validate(0, sweet.Pick(7)).code == "MALFORMED"
