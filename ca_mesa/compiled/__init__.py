"""What every compiled model needs from Numba. Nothing here knows about a model.

With ``NUMBA_DISABLE_JIT=1`` all of it runs as plain Python, with the same results.
"""
