"""Each timing beside its baseline, in one run: ``python -m benchmarks [SECTION ...]``."""
