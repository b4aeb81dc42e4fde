"""Parse years, quarters, months and dates into an index."""

import re

import pandas as pd

from co2lib.base.checks import InputError
from co2lib.data.reading.notes import quoted

# The finest first, as a table with a date and a year is indexed by its date.
TIME_NAMES = (
    *("date", "datum", "fecha", "time", "timestamp", "time period", "period", "day", "week"),
    *("month", "quarter", "year", "years", "yr", "jahr", "année", "año", "ano", "年", "年份"),
)
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_CLOCK = r"[T ]\d\d?:\d\d[\d:.]*(?: ?[AP]M)? ?(?:Z|UTC|[-+]\d\d:?\d\d)?"
YEAR = re.compile(rf"(?:FY ?|YR|[FXY])?({_YEAR})(?:\.0+| ?\*+|年| \[YR\d+\])?")
SUBANNUAL = re.compile(
    rf"{_YEAR}[-/ ]?[QM]\d\d?|Q[1-4][-/ ]?{_YEAR}|{_YEAR}[-/](?:0?[1-9]|1[0-2])|\d\d?/{_YEAR}"
    rf"|(?:\d{{1,4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR})(?:{_CLOCK})?"
    rf"|(?:\d\d?[- ])?{_MONTH}[- ](?:\d\d?, )?(?:\d\d|{_YEAR})|{_YEAR}[- ]{_MONTH}",
    re.IGNORECASE,
)
# Separators have become spaces by the time that these are tried.
_FORMATS = [
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%Y %m", "%m %Y"),
    *("%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%Y %b", "%b %y"),
]
_REWRITES = {
    _CLOCK + "$": "",
    rf"^({_YEAR})(\d\d)(\d\d)?$": r"\1 \2 \3",
    rf"^({_YEAR}) ?M(?=\d)": r"\1 ",
    r"([a-z]{3})[a-z]+": r"\1",
    r"[-/., ]+": " ",
}


def time_index(cells: pd.Series, notes: list[str]) -> pd.Index:
    """Text as integer years (or any other count), or as periods."""
    name, words = quoted(cells.name), pd.Series(cells.unique(), dtype=object)
    times = _counts(words, name, notes)
    if times is None:
        times = _periods(_dates(words, name, notes))
    return times[pd.Index(words).get_indexer(cells)].rename(cells.name)


def steps(times: pd.Index) -> pd.Index:
    """Times as whole numbers that rise by one each period."""
    return pd.Index([time.ordinal for time in times]) if times.dtype.kind == "O" else times


def _counts(words: pd.Series, name: str, notes: list[str]) -> pd.Index | None:
    years = words.str.replace(f"^{YEAR.pattern}$", r"\1", regex=True)
    counts = years.str.extract(r"^(-?\d{1,5})(?:\.0+)?$")[0]
    if counts.notna().all():
        if counts.astype(int).between(10_000, 80_000).all():
            raise InputError(
                f"{name} has numbers like {words[0]}, which look like a spreadsheet's dates. "
                "Format them as dates and save the file again."
            )
        return pd.Index(counts.astype(int))
    if counts.notna().mean() > 0.5:
        raise InputError(f"{name} has {quoted(words[counts.isna()].iloc[0])}, which is not a year.")
    spans = words.str.extract(rf"^({_YEAR})[-/–](?:\d\d)?(\d\d)$").astype(float)
    if len(words) > 1 and ((spans[0] + 1) % 100 == spans[1]).all():
        notes.append(f"Read {quoted(words[0])} in {name} as {spans[0][0]:.0f}, and so on.")
        return pd.Index(spans[0].astype(int))
    return None


def _dates(words: pd.Series, name: str, notes: list[str]) -> pd.DatetimeIndex:
    plain = words.str.replace(r"(?i)^Q([1-4])[-/ ]?(\d{4})$", r"\2Q\1", regex=True)
    plain = plain.str.replace(r"(?i)[-/ ]*Q([1-4])$", lambda q: f" {3 * int(q[1])}", regex=True)
    for pattern, replacement in _REWRITES.items():
        plain = plain.str.replace(pattern, replacement, case=False, regex=True).str.strip()
    tried = [pd.DatetimeIndex(pd.to_datetime(plain, format=f, errors="coerce")) for f in _FORMATS]
    readings = list({tuple(dates): dates for dates in tried if not dates.hasnans}.values())
    if not readings:
        stray = words[max(tried, key=lambda dates: dates.notna().sum()).isna()].iloc[0]
        raise InputError(
            f"{name} has {quoted(stray)}, which is not a time or is unlike the others. "
            "Write times like 2020, 2020Q1, 2020-01 or 2020-01-31."
        )
    if len(readings) == 1:
        return readings[0]
    k = (readings[0] != readings[1]).argmax()
    regular = [dates for dates in readings if _is_regular(_periods(dates))]
    if len(regular) != 1:
        either = " or ".join(f"{dates[k]:%d %B %Y}" for dates in readings[:2])
        raise InputError(
            f"{quoted(words[k])} in {name} could be {either}. Write dates like 2020-01-31."
        )
    notes.append(
        f"Read {quoted(words[k])} in {name} as {regular[0][k]:%d %B %Y}: "
        "only that order of day and month spaces the dates evenly."
    )
    return regular[0]


def _periods(dates: pd.DatetimeIndex) -> pd.Index:
    """Dates as the periods that their usual spacing suggests."""
    days = dates.unique().sort_values().to_series().diff().dt.days.quantile(0.5, "lower")
    if days >= 360:
        return pd.Index(dates.year, dtype="int64")
    week = f"W-{dates[0].day_name()[:3].upper()}"
    return dates.to_period("Q" if days >= 88 else "M" if days >= 28 else week if days >= 7 else "D")


def _is_regular(times: pd.Index) -> bool:
    counts = steps(times)
    return counts.is_unique and counts.max() - counts.min() == len(counts) - 1
