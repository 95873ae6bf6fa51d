"""The copy of a class that a sweep runs.

Every worker runs this copy, never the user's own class, so what a folder keeps is what made its
rows. It is source if that gives a class with the same fingerprint, and bytecode if not.
"""

import functools
import hashlib
import linecache
import logging
import pickle
from dataclasses import dataclass

from ca_mesa.class_files import new_module
from ca_mesa.domains import ParameterError
from ca_mesa.experiments.user_code.fingerprints import Fingerprint
from ca_mesa.experiments.user_code.modules import SourceModule, pickled_module
from ca_mesa.experiments.user_code.statements import NoSource

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class KeptClass:
    name: str
    text: str  # a module that defines it
    fingerprint: str

    def load(self) -> type:
        """The same class each time, so that a process compiles it once."""
        return _load(self.name, self.text)


def keep(cls: type) -> KeptClass:
    """The class, with its helpers and globals, as they are now."""
    name, fingerprint = cls.__name__, Fingerprint(cls)
    try:
        text = SourceModule(cls, fingerprint).text
        if Fingerprint(_run(name, text, "trial")).digest != fingerprint.digest:
            raise NoSource("it, or its file, was changed after it was defined")
    except Exception as error:  # the user's statements may fail in any way when run again
        reason = str(error) if isinstance(error, NoSource) else f"its source gave {error!r}"
        try:
            text = pickled_module(cls, fingerprint, reason)
        except (pickle.PicklingError, TypeError) as failure:
            raise ParameterError(f"a sweep cannot copy {name} for its workers: {failure}") from None
        _log.warning("%s is kept as bytecode, for this version of Python alone: %s.", name, reason)
    return KeptClass(name, text, fingerprint.digest)


@functools.cache
def _load(name: str, text: str) -> type:
    return _run(name, text, "kept")


def _run(name: str, text: str, purpose: str) -> type:
    home = f"{purpose}_{hashlib.sha256(text.encode()).hexdigest()[:12]}"
    module = new_module(home, file := f"{home}/code/{name}.py")
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    exec(compile(text, file, "exec", dont_inherit=True), vars(module))
    return vars(module)[name]  # type: ignore[no-any-return]
