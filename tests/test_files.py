import errno
import os
import stat

import pytest

from gnome_files import drafted, write_atomically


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


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_an_interrupted_write_keeps_the_good_file_and_no_draft(tmp_path, error):
    (path := tmp_path / "file").write_bytes(b"good")

    def write_half():
        with drafted(path) as draft:
            draft.write_bytes(b"ha")
            draft.with_name("draft-journal").touch()
            raise error

    with pytest.raises(type(error)):
        write_half()
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"good", [path])


def test_a_replaced_file_keeps_its_permissions_and_its_symbolic_links(tmp_path):
    (path := tmp_path / "file").touch(0o640)
    (link := tmp_path / "link").symlink_to(path)
    write_atomically(link, b"new")
    assert (link.is_symlink(), path.read_bytes(), mode(path)) == (True, b"new", 0o640)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"data")
        assert (reader.read(), pipe.is_fifo()) == (b"data", True)
