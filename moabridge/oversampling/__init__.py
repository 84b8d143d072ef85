"""Oversamplers of rare classes: each turns a Stream into a Stream with synthetic rows."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
