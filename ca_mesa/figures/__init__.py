"""Matplotlib figures, fit to print. They use no global state, so any thread may draw one."""
