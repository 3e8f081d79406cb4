import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from tests.server.raw_requests import command, failure
from tests.servers import Table


def test_a_seat_with_a_key_must_sign_this_text_for_this_prompt(client):
    table = Table(client, sign=True)
    seat, prompt = table.prompted()
    wrong = [
        "",
        seat._signature(prompt.hash, "pick sea"),
        seat._signature(seat.ticket.header_hash, prompt.default.text),
        table.seats[1]._signature(prompt.hash, prompt.default.text),
    ]
    for signature in wrong:
        assert (
            failure(client.call, command(table, prompt, signature=signature), seat.ticket.token).code
            == "BAD_SIGNATURE"
        )
    assert (
        failure(client.call, pb.ResignMatchRequest(match_id=table.id), seat.ticket.token).code
        == "BAD_SIGNATURE"
    )
    assert table.snapshot().seq == 3


def test_the_report_counts_each_seats_signed_and_unsigned_moves(client):
    table = Table(client, sign=True, bots=["", "", "passive"], options={"sweet": {"deals": 1}})
    table.move(lambda prompt: prompt.default.command)
    seats = gnomes.verify(table.finish()).seats
    assert [(each.signed, each.unsigned > 0) for each in seats] == [(2, False), (1, False), (0, True)]
