"""Comparisons, metrics, backtests, statistical tests and forecasts."""

import lazy_loader

# Not lazy, or importing the module of that name would hide the function.
from co2lib.evaluation.experiment import experiment as experiment

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
