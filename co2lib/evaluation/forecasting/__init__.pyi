from .result import Forecast as Forecast
