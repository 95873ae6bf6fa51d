"""The library of choosers: a short class in each file, written as a user would write it."""

from ca_mesa.herding.library import LIBRARY, library_class

__all__ = ["LIBRARY", "library_class"]
