"""The board is shared by every match of a scenario, so nothing may change it."""

import copy
import pickle

import pytest

import gnome_core as gnomes
from gnome_core.games.wars.table.board import board_for


def started():
    return gnomes.new_match("wars", seed="1").state


def test_the_board_and_its_tables_cannot_be_changed():
    board = started().board
    with pytest.raises(AttributeError):
        board.turns = 1
    with pytest.raises(AttributeError):
        board.terrain.barriers = ()
    with pytest.raises(TypeError):
        board.profiles["officer"] = None
    with pytest.raises(TypeError):
        board.weapons["rifle"] = None


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))])
def test_a_copied_state_is_equal_and_hashes_alike(duplicate):
    state = started()
    board_for.cache_clear()
    other = duplicate(state)
    assert other.board is not state.board
    assert other == state
    assert hash(other) == hash(state)
