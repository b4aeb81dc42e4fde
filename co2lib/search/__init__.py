"""The engine: bounds, budget, random streams and history, for many runs at once."""

from co2lib.base.compiling import Array, cos, sin
from co2lib.search.engine import Search
from co2lib.search.population import Population, join, pick, put, where

__all__ = ["Array", "Population", "Search", "cos", "join", "pick", "put", "sin", "where"]
