"""Many runs of any model: designs, the runner, stored results and summaries."""


class SweepError(RuntimeError):
    """A sweep could not start, or could not make every run. What it did make is kept."""
