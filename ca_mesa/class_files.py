"""Load a class that is given as ``FILE.py:CLASS``."""

import hashlib
import importlib.machinery
import importlib.util
import sys
import traceback
import types
from pathlib import Path

from ca_mesa.domains import refuse


def load_class(setting: str, text: str) -> type:
    """Run the file, unless it is as it was the last time. Errors blame the ``setting``."""
    file, _, name = text.rpartition(":")
    path = Path(file).expanduser().resolve()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise refuse(setting, text, f"cannot read {file}: {error.strerror}") from None
    home = f"file_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}"
    if home not in sys.modules:
        module = new_module(home, str(path))
        sys.path.insert(0, str(path.parent))  # as for a script
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except Exception as error:
            del sys.modules[home]
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
            reason = f"{file}{''.join(lines[-1:])}: {type(error).__name__}: {error}"
            raise refuse(setting, text, reason) from error
        finally:
            sys.path.remove(str(path.parent))
    scope = vars(sys.modules[home])
    if not isinstance(found := scope.get(name), type):
        own = [n for n, one in scope.items() if isinstance(one, type) and one.__module__ == home]
        others = f"; it has {', '.join(own)}" if own else ""
        raise refuse(setting, text, f"{file} has no class {name}{others}")
    return found


def new_module(name: str, file: str) -> types.ModuleType:
    """An empty one, known to Python as if it had been imported."""
    loader = importlib.machinery.SourceFileLoader(name, file)
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(name, loader))
    module.__file__ = file
    sys.modules[name] = module
    return module
