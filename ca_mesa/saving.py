"""Save a file whole or not at all, so that a failure never costs the file that was there."""

import errno
import os
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

UNFINISHED = ".unfinished"  # how the name of a file starts while it is being written


def write_whole(path: str | Path, write: Callable[[Path], object]) -> None:
    """Let ``write`` fill a hidden file beside ``path``, which then takes its place.

    The hidden file has the same suffix, and an absolute path: Arrow would take a relative one
    with a colon for an address.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_whole(f"{folder}/note.txt", lambda new: new.write_text("whole"))
    ...     os.listdir(folder)
    ['note.txt']
    """
    path = Path(os.path.expanduser(path))
    target = path.resolve()  # a link keeps leading to the file
    unfinished = target.with_name(f"{UNFINISHED}-{secrets.token_hex(4)}{path.suffix}")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "a rename would get round this")
        write(unfinished)
        with unfinished.open("ab") as file:
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, unfinished)
        unfinished.replace(target)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
    finally:
        unfinished.unlink(missing_ok=True)
