"""Compile a Chooser subclass as it is written. Nothing here is imported until one is run."""
