"""The tables that `load` knows, with their credits."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from co2lib.base.checks import unknown
from co2lib.data.downloads import DOWNLOADS, fetch


@dataclass(frozen=True)
class Table:
    content: str
    credit: str
    terms: str


_BP = "bp, Statistical Review of World Energy 2021"
_QUOTED = "Copyright of the publisher; quoted with attribution"
_WDI = "World Bank, World Development Indicators"

TABLES = {
    "china_energy": Table("China's energy use and CO₂ from energy, 1965–2020", _BP, _QUOTED),
    "china_energy_outturn": Table(
        "China's energy use and CO₂ as later reported, 2015–2025",
        "Energy Institute, Statistical Review of World Energy 2026 and 2025",
        _QUOTED,
    ),
    "thailand": Table(
        "Thailand's CO₂ and eleven indicators, annual, 1985–2018",
        f"{_BP}; {_WDI}; KOF Swiss Economic Institute, KOF Globalisation Index 2025",
        "bp: quoted with attribution. World Bank: CC BY 4.0. KOF: licence not confirmed",
    ),
    "cement": Table(
        "Process CO₂ from cement for the world and ten countries, 1950–2024",
        "Andrew and Peters (2025), Global Carbon Project fossil CO₂ emissions, version 2025v15",
        "CC BY 4.0",
    ),
    "china_aviation_annual": Table(
        "China's air traffic and kerosene use, 1980–2021",
        f"{_WDI} (from ICAO); Energy Institute, Statistical Review of World Energy 2024",
        "World Bank: CC BY 4.0. Energy Institute: quoted with attribution",
    ),
    "us_airlines_annual": Table(
        "US airlines' traffic and fuel, 1970–2017",
        "US Department of Energy, Energy Intensity Indicators (PNNL, NREL); "
        f"US Bureau of Transportation Statistics; {_WDI}",
        "Indicators: BSD-3-Clause. World Bank: CC BY 4.0",
    ),
    "nyc_routes_2013": Table(
        "Routes flown from New York in 2013, by carrier and aircraft type",
        "nycflights13 (Hadley Wickham), from the US Bureau of Transportation Statistics and FAA",
        "CC0",
    ),
    "feat_fuel_coefficients": Table(
        "Coefficients of fuel per flight against distance, by aircraft type",
        "Seymour, Held, Georges and Boulouchos (2020), Fuel Estimation in Air Transportation",
        "Published fitted constants; the terms of their release are not confirmed",
    ),
    "countries": Table(
        "Energy use and CO₂ from energy by country, 1965–2020 (a download)",
        _BP,
        "Copyright of the publisher, so it is not redistributed",
    ),
    "flights": Table(
        "Non-stop fare offers with CO₂ per passenger, collected on 29 April 2022 (a download)",
        "BarkingData, Flight Data with 1 Million or More Records (Kaggle), in an extract",
        "Unknown, so it is not redistributed",
    ),
}


def table_path(name: str) -> Path:
    """Where a named table is on disk, after fetching it if it is a download."""
    if name not in TABLES:
        raise unknown("table", name, TABLES)
    return fetch(name) if name in DOWNLOADS else Path(__file__).parent / "tables" / f"{name}.csv"


def load(name: str) -> pd.DataFrame:
    """Load a bundled table or a pinned download. `co2lib.data.TABLES` has the credits.

    Examples:
        >>> co2lib.load("china_energy")["year"].max().item()
        2020
    """
    return pd.read_csv(table_path(name))
