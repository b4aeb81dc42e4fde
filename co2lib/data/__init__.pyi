from .catalogue import TABLES as TABLES
from .catalogue import load as load
from .downloads import DOWNLOADS as DOWNLOADS
from .downloads import fetch as fetch
from .reading.names import find as find
from .reading.notes import DataNote as DataNote
from .reading.read_table import read_table as read_table
from .reading.time_series import time_series as time_series
