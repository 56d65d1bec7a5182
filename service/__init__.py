"""Which parts of metabolism responded in an experiment, and which genes drive that.

The public names are listed in `__init__.pyi`. Each is imported on first use, which keeps the
command line quick to start.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
