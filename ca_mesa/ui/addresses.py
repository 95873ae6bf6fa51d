"""An address holds a page's settings as texts."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

Texts = dict[str, str]
# What mail programs, advertisers and social networks add to a link.
_TRACKING = re.compile(
    r"(utm|mtm|hsa|vero|oly)_.*|_.*|.*clid|gclsrc|gad_.*|[gw]braid|igsh(id)?|mkt_tok|mc_[ce]id"
    r"|pk_(campaign|source|medium|kwd)|srsltid|li_fat_id|trk|ref(_src|_url)?|si|usp|authuser",
    re.IGNORECASE,
)


def read_query(query: str) -> Texts:
    pairs = ((name, text.strip()) for name, text in parse_qsl(query))
    return {name: text for name, text in pairs if text and not _TRACKING.fullmatch(name)}


def read_address(link: str) -> tuple[str, Texts]:
    """The path, without a last slash, and the settings."""
    path, _, query = link.partition("?")
    return path.rstrip("/") or "/", read_query(query)


def address(path: str, texts: Mapping[str, str]) -> str:
    return f"{path}?{urlencode(texts, safe=',')}" if texts else path
