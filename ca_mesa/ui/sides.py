"""Two runs in one address. The right follows the left, except in settings of its own."""

from collections.abc import Mapping, Sequence

from ca_mesa.ui.addresses import Texts, read_query
from ca_mesa.ui.forms import Form

RIGHT = "right."  # marks a setting of the right's own
SAME = {"right": "same"}  # says that it has none


def split(texts: Mapping[str, str]) -> tuple[Texts, Texts]:
    """The left's texts and the right's own. Both always share the seed."""
    own = {n.removeprefix(RIGHT): text for n, text in texts.items() if n.startswith(RIGHT)}
    left = {n: text for n, text in texts.items() if not n.startswith(RIGHT) and n not in SAME}
    if "run_seed" in own:
        left["run_seed"] = own.pop("run_seed")
    return left, own


def joined(left: Texts, own: Texts) -> Texts:
    return left | {RIGHT + name: text for name, text in own.items()}


def right_of(form: Form, left: Texts, own: Texts) -> Texts:
    return form.changed(left, own, {})[0]


def with_a_right(form: Form, texts: Texts, candidates: Sequence[str]) -> Texts:
    """If the texts say nothing of the right, it takes the first candidate that runs and differs."""
    left, own = split(texts)
    if not own and not SAME.items() <= texts.items():
        options, refused_or_same = map(read_query, candidates), (None, form.read(left)[0])
        differing = (
            o for o in options if form.read(right_of(form, left, o))[0] not in refused_or_same
        )
        own = next(differing, read_query(candidates[0]))
    right = right_of(form, left, own)
    return joined(form.plain(left), {name: right[name] for name in own}) | ({} if own else SAME)


def changed(form: Form, texts: Texts, changes: Texts, unused: Texts) -> tuple[Texts, Texts]:
    """As ``Form.changed``. An edit on the left never takes a setting away from the right."""
    (left, own), (edits, own_edits), (unused, own_unused) = map(split, (texts, changes, unused))
    before = right_of(form, left, own)
    left, unused = form.changed(left, edits, unused)
    if (set(own) & set(form.applying(before))) - set(form.applying(left | own)):
        own = {
            name: text for name, text in (form.usual(before) | before).items() if name in edits
        } | own
    applying = form.applying(left | own)
    own = {n: before[n] for n in unused if n in before and n in applying} | own

    before = right_of(form, left, own)
    followed = {name: left.get(name, "") for name, text in own_edits.items() if not text}
    right, aside = form.changed(before, own_edits | followed, own_unused)
    names = [name for name in own | own_edits | own_unused if name not in followed]
    own = {name: right[name] for name in names if name in right}
    own |= {n: "none" for n in before if n in left and n not in right | aside | followed}
    unused = joined(unused, {name: aside[name] for name in names if name in aside})
    return joined(left, own) | ({} if own else SAME), unused
