"""Many runs of any model: designs, the runner, stored results and summaries."""


class SweepError(RuntimeError):
    """A sweep could not start, or could not make every run. What it did make is kept.

    >>> from ca_mesa import Results
    >>> try:
    ...     Results("no such folder")
    ... except SweepError as error:
    ...     print(str(error).partition(": ")[2])
    manifest.json is missing.
    """
