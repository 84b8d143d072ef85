"""EEG recordings and their seizure labels as Streams, and scores by seizure."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
