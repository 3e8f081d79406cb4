"""Checks what the clients received against the log."""

import json

import gnome_core as gnomes


def problems(table, log, host_key):
    entries = [json.loads(line) for line in log.splitlines()[1:-1]]
    chain = [(entry["seq"], entry["hash"]) for entry in entries]
    firsts = [answers[0] for answers in table.answers.values() if answers[0]]
    receipts = [gnomes.Receipt(each.match_id, each.seq, each.hash, each.signature) for each in firsts]
    report = gnomes.verify(log, receipts, host_key)
    by_clients = [entry["seq"] for entry in entries if entry["by"] != "host" and table.invites[entry["by"]]]
    checks = {
        "the log does not verify": report.valid and report.receipts_checked == len(receipts),
        "the log has changed since the match ended": log == table.log,
        "a receipt is not in the log": {(each.seq, each.hash) for each in receipts} <= set(chain),
        # Every request was sent until it got a final answer, so a second application has no receipt.
        "the seats' entries are not one for each receipt": by_clients
        == sorted(each.seq for each in receipts),
        "a repeated request got another answer": all(
            answer == answers[0] for answers in table.answers.values() for answer in answers
        ),
        "a watcher did not see each entry once and in order": all(
            updates == chain for updates in table.received
        ),
    }
    return [f"{table.id}: {problem}" for problem, passed in checks.items() if not passed]
