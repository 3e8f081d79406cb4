"""CreateMatch with `validate_only`, which states a match's terms without creating it."""

from gnome_api.v1 import match_service_pb2 as pb
from tests.server.raw_requests import failure, new_id

TABLE = {
    "game": "sweet",
    "seats": 4,
    "scenario_text": "teams = true\ndeals = 2",
    "clock": {"bank_ms": 180_000},
}


def listed(client):
    return [each.match_id for each in client.call(pb.ListMatchesRequest()).matches]


def test_it_creates_nothing_and_states_the_terms_that_the_match_then_has(client):
    request_id, before = new_id(), listed(client)
    checked = client.call(pb.CreateMatchRequest(request_id=request_id, validate_only=True, **TABLE))
    assert [field.name for field, _ in checked.ListFields()] == ["terms"]
    assert listed(client) == before
    values = {term.name: term.value for term in checked.terms}
    assert values["Partners"] == "seat 0 and seat 2 against seat 1 and seat 3"
    assert (values["Clock"], values["Deals"]) == ("3 minutes for the match", "2")

    created = client.call(pb.CreateMatchRequest(request_id=request_id, **TABLE))
    stated = client.call(pb.GetMatchRequest(match_id=created.match_id, include_terms=True)).terms
    assert (stated[1:], list(created.terms)) == (checked.terms[1:], [])


def test_it_refuses_what_creating_would_refuse(client):
    for mistake in ({"scenario_text": "deals = 0"}, {"seats": 9}, {"clock": {}}, {"game": "chess"}):
        checking, creating = (
            failure(client.call, pb.CreateMatchRequest(validate_only=only, **TABLE | mistake))
            for only in (True, False)
        )
        assert (checking.code, str(checking)) == (creating.code, str(creating))
