"""Matrix Market files, as SuiteSparse and Network Repository hand them out, through SciPy."""

import io
import re

import numpy as np

from ca_mesa.networks.formats.ties import Says, Ties, check_size, matrix_ties
from ca_mesa.tables.formats import File


def read_matrix_market(file: File, part: str | None) -> Ties:
    import scipy.io
    import scipy.sparse

    file.refuse_options("one network", part=part)
    # Network Repository's first line has one % too few.
    text = re.sub(r"\A\s*%+ ?matrixmarket", "%%MatrixMarket", file.as_text.text, flags=re.I)
    content = f"{text}\n".encode()
    n_rows, n_columns, n_entries, _, kind, symmetry = scipy.io.mminfo(io.BytesIO(content))
    check_size(file, n_rows + n_columns * (n_rows != n_columns))
    if n_entries > len(content) * 2:
        raise ValueError(f"it declares {n_entries:,} entries, more than it could hold")
    if kind == "complex" or (symmetry != "general" and n_rows != n_columns):
        raise ValueError(f"a {kind} {symmetry} matrix of {n_rows} x {n_columns} is no network")
    matrix = scipy.sparse.coo_array(scipy.io.mmread(io.BytesIO(content), spmatrix=False))
    pairs, weights = np.column_stack([matrix.row, matrix.col]), matrix.data
    rows, columns = ([str(i + 1) for i in range(n)] for n in (n_rows, n_columns))
    if symmetry == "general":
        return matrix_ties(rows, columns if n_rows != n_columns else None, pairs, weights)
    is_lower = pairs[:, 0] >= pairs[:, 1]
    return Ties(tuple(range(1, n_rows + 1)), pairs[is_lower], weights[is_lower], Says.UNORDERED)
