from . import judge as judge
from .chapter import Chapter as Chapter
from .protocol import Protocol as Protocol
from .tables import beside as beside
from .tables import over_seeds as over_seeds
from .text import escape as escape
from .text import format_number as format_number
from .text import list_in_words as list_in_words
