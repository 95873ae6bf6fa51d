"""How social learning makes herds and inequality: agent-based models on Mesa."""

import time

import lazy_loader

__version__ = "0.2.0"
_IMPORTED_AT = time.time()  # a source file that is newer may not be the code that runs

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)  # see __init__.pyi
