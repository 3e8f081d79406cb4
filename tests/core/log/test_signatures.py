import sys

import pytest

import gnome_core as gnomes
from gnome_core.log import signatures
from tests.release.stored import stored


@pytest.fixture
def without_pynacl(monkeypatch):
    for name in ("nacl.exceptions", "nacl.signing"):
        monkeypatch.setitem(sys.modules, name, None)
    yield
    signatures.use_verifier(signatures._verify_with_pynacl)


@pytest.mark.parametrize("read", [gnomes.verify, gnomes.load])
def test_without_ed25519_a_signed_log_gets_advice_and_no_verdict(without_pynacl, read):
    with pytest.raises(ModuleNotFoundError, match="pip install pynacl"):
        read(stored("hosted/wars.jsonl"))


def test_without_ed25519_an_unsigned_log_still_verifies(without_pynacl):
    assert gnomes.verify(stored("seeded/wars.jsonl")).valid


@pytest.mark.parametrize(("answer", "verdict"), [(True, "valid"), (False, "invalid")])
def test_a_supplied_verifier_judges_the_signatures(without_pynacl, answer, verdict):
    signatures.use_verifier(lambda key, message, signature: answer)
    assert gnomes.verify(stored("hosted/wars.jsonl")).verdict == verdict
