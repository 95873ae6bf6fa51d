"""What a fit returns, and how it shows in a terminal and in a notebook."""

from dataclasses import dataclass

import pandas as pd

from ca_mesa.display import as_html

_SHOWN = ["model", "parameter", "estimate", "low", "high", "typical", "note"]


@dataclass(frozen=True, repr=False)
class Fit:
    """The result of ``fit``. Print it, or leave it at the end of a notebook's cell.

    Attributes:
        description: What was read from the table.
        models: A row for each model, best first: ``parameters``, ``log_likelihood``, ``held_out``,
            how far that is ``behind`` the best, with its standard error, ``aic`` and ``bic``.
        estimates: A row for each parameter: ``estimate``, the 95% interval from ``low`` to
            ``high``, a ``note``, the ``typical`` person's value if people are seen to differ, and
            the interval if they all learned alike, ``low_if_alike`` to ``high_if_alike``.
        notes: What the intervals allow for, and why any rule was not fitted.

    >>> import pandas as pd
    >>> from ca_mesa import fit
    >>> table = pd.DataFrame({"subject": 1, "round": range(9), "choice": list("aaabbbbba")})
    >>> result = fit(table.assign(payoff=1), rules="roth_erev")
    >>> float(result.estimates.set_index("parameter").loc["repeat", "estimate"].round(2))
    0.75
    """

    description: str
    models: pd.DataFrame
    estimates: pd.DataFrame
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        tables = (table.to_string(index=False) for table in self._as_text())
        return "\n\n".join([self.description, *tables, "\n".join(self.notes)])

    def _repr_html_(self) -> str:
        models, estimates = self._as_text()
        names = estimates["model"].mask(estimates["model"].duplicated(), "")
        return as_html(self.description, models, estimates.assign(model=names), *self.notes)

    def _as_text(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return _rounded(self.models, "{:,.1f}"), _rounded(self.estimates[_SHOWN], "{:.4g}")


def _rounded(table: pd.DataFrame, pattern: str) -> pd.DataFrame:
    table = table.dropna(axis="columns", how="all")
    numbers = table.select_dtypes(float).map(pattern.format, na_action="ignore")
    return table.assign(**numbers).fillna("")
