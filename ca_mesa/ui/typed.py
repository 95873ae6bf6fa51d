"""Numbers as people type them, and as a field shows them."""

import re
from typing import Any

from ca_mesa.domains import as_text

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.'\s])\d{3}(\1\d{3})*")
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+")


def plain_whole(text: str) -> str:
    """``10,000``, ``10.000`` and ``10 000`` are all 10000."""
    return re.sub(r"[,.'\s]", "", text) if _GROUPED.fullmatch(text) else text


def plain_real(text: str) -> str:
    """``0,5`` is 0.5. ``1,500`` could be either of two numbers, and is left to be refused."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    is_decimal = _DECIMAL_COMMA.fullmatch(text) and not _GROUPED.fullmatch(text)
    return text.replace(",", ".") if is_decimal else text


def plain_list(text: str) -> str:
    """Where spaces or semicolons part the items, a comma within one is a decimal comma."""
    items = re.split(r"\s*;\s*|,?\s+", text)
    return ",".join(map(plain_real, items)) if len(items) > 1 else text


def as_shown(value: Any) -> str:
    return as_text(value).removesuffix(".0")
