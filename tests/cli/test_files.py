import stat

import pytest

from gnome_cli.files import write_atomically


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_file_is_replaced_and_nothing_else_is_left(tmp_path):
    path = tmp_path / "file"
    write_atomically(path, b"the old contents")
    write_atomically(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"new", [path])


def test_a_file_gets_the_usual_permissions_unless_it_is_private(tmp_path):
    (tmp_path / "usual").touch()
    write_atomically(tmp_path / "file", b"")
    assert mode(tmp_path / "file") == mode(tmp_path / "usual")
    write_atomically(tmp_path / "file", b"", private=True)
    assert mode(tmp_path / "file") == 0o600


def test_a_failed_write_names_the_file_and_leaves_nothing_behind(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    with pytest.raises(IsADirectoryError) as raised:
        write_atomically(folder, b"data")
    assert (raised.value.filename, list(tmp_path.iterdir())) == (str(folder), [folder])
