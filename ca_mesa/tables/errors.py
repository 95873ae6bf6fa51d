"""What a reader raises: a file that cannot be used, or one that can be read in several ways."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ca_mesa.domains import ParameterError

_MOST_VALUES_SHOWN = 8


class FileError(ParameterError):
    """A file that cannot be used. The message names it and, where there is one, the line."""


class Doubt(FileError):
    """A file that more than one reading fits. Read it again with an answer.

    Attributes:
        reason: What is in doubt, with the file and the line.
        option: The keyword that settles it.
        values: Likely answers, each with what it means. Any of them may be passed as it is.

    >>> from ca_mesa.networks.files import parse_network
    >>> try:
    ...     parse_network("class.csv", b"1,2\\n2,1\\n2,3")
    ... except Doubt as doubt:
    ...     doubt.option, list(doubt.values)
    ('direction', ['one_way', 'two_way', 'mutual'])
    """

    option: str
    values: dict[str, str]

    def worded(self, spell: Callable[[str, str], str]) -> "Doubt":
        """The same doubt, with each answer as ``spell(option, value)`` writes it."""
        answers = [
            spell(self.option, value) + (f" ({meaning})" if meaning else "")
            for value, meaning in list(self.values.items())[:_MOST_VALUES_SHOWN]
        ]
        more = ", among others" * (len(self.values) > _MOST_VALUES_SHOWN)
        return self._saying(f"{self.reason}. Give {' or '.join(answers)}{more}", self.reason)

    def with_context(self, before: str = "", after: str = "") -> "Doubt":
        return self._saying(f"{before}{self}{after}", self.reason)

    def _saying(self, message: str, reason: str) -> "Doubt":
        doubt = Doubt(message, field=self.field, reason=reason)
        doubt.option, doubt.values = self.option, self.values
        return doubt


@dataclass(frozen=True, eq=False)
class Source:
    """Anything that is read, and that errors call by its name."""

    name: str
    unit: str = field(default="line", kw_only=True)

    def error(self, reason: str, line: int | None = None) -> FileError:
        return FileError(f"{self.name}{'' if line is None else f', {self.unit} {line}'}: {reason}")

    def doubt(
        self, reason: str, option: str, values: Mapping[str, str], line: int | None = None
    ) -> Doubt:
        doubt = Doubt(str(self.error(reason, line)))
        doubt.option, doubt.values = option, dict(values)
        return doubt.worded(lambda option, value: f'{option}="{value}"')

    def part(self, names: Sequence[str], wanted: str | None, kind: str) -> int:
        """The place of the one sheet or network to read, given by its name or its number."""
        keys = [name.strip().casefold() for name in names]
        numbers = [str(place + 1) for place in range(len(names))]
        if wanted is None and len(names) == 1:
            return 0
        is_distinct = len(set(keys) - {""}) == len(keys)
        for known in (keys * is_distinct, numbers):
            if wanted is not None and wanted.strip().casefold() in known:
                return known.index(wanted.strip().casefold())
        reason = f"it holds {len(names)} {kind}s" if wanted is None else f"no {kind} is {wanted!r}"
        values = dict.fromkeys(names, "") if is_distinct else dict(zip(numbers, names, strict=True))
        raise self.doubt(reason, "part", values)

    def refuse_options(self, kind: str, **options: Any) -> None:
        """An option that would have no effect is a mistake."""
        for option, value in options.items():
            if value is not None:
                raise self.error(f"it is {kind}, so {option} does not apply; leave it out")

    @contextmanager
    def parsed_as(self, kind: str) -> Iterator[None]:
        """Around another library's parser, which may raise anything at a damaged file."""
        try:
            yield
        except ParameterError:
            raise
        except Exception as error:
            is_slip = isinstance(error, AttributeError | TypeError | StopIteration | IndexError)
            cause = "a part is missing or out of place" if is_slip else " ".join(str(error).split())
            raise FileError(f"{self.name} cannot be read as {kind}: {cause[:200]}") from error
