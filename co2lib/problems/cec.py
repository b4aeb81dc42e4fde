"""The CEC suites as tables of recipes, as the organisers' programs compute them."""

from dataclasses import replace

import numpy as np

from co2lib.base.checks import InputError, check_integer, unknown
from co2lib.problems import basic, instances
from co2lib.problems.assembly import Assembled, Basic, Recipe, Term
from co2lib.problems.base import Problem

MAX_DIM = 1000

ELLIPTIC, CIGAR, DISCUS = Basic(basic.elliptic), Basic(basic.cigar), Basic(basic.discus)
ACKLEY, SCHAFFER = Basic(basic.ackley), Basic(basic.schaffer)
ROSENBROCK = Basic(basic.rosenbrock, 0.02048, offset=1)
WEIERSTRASS = Basic(basic.weierstrass, 0.005)
GRIEWANK = Basic(basic.griewank, 6)
RASTRIGIN = Basic(basic.rastrigin, 0.0512)
SCHWEFEL = Basic(basic.schwefel, 10, offset=420.9687462275036, lift=418.9828872724338)
KATSUURA = Basic(basic.katsuura, 0.05)
HAPPYCAT = Basic(basic.happycat, 0.05, offset=-1)
HGBAT = Basic(basic.hgbat, 0.05, offset=-1)
GRIEROSEN = Basic(basic.griewank_rosenbrock, 0.05, offset=1)

HA = Term((SCHWEFEL, RASTRIGIN, ELLIPTIC), (3, 3, 4))
HB = Term((GRIEWANK, WEIERSTRASS, ROSENBROCK, SCHAFFER), (2, 2, 3, 3))
HC = Term((SCHAFFER, HGBAT, ROSENBROCK, SCHWEFEL, ELLIPTIC), (1, 2, 2, 2, 3))
HD = Term((SCHAFFER, HGBAT, ROSENBROCK, SCHWEFEL), (2, 2, 3, 3))

# fmt: off
# Recipe(file number, optimal value, terms, then for a composition its σ, λ and biases)
_CEC2015 = [
    *(Recipe(k, 100 * k, [g]) for k, g in
      enumerate([ELLIPTIC, CIGAR, ACKLEY, RASTRIGIN, SCHWEFEL], 1)),
    *(Recipe(k, 100 * k, [hybrid]) for k, hybrid in enumerate([HA, HB, HC], 6)),
    Recipe(9, 900, [Term((SCHWEFEL,), rotated=False), RASTRIGIN, HGBAT],
           (20, 20, 20), (1, 1, 1), (0, 200, 100)),
    Recipe(10, 1000, [HA, HB, HC], (10, 30, 50), (1, 1, 1), (0, 200, 100)),
    Recipe(11, 1100, [HGBAT, RASTRIGIN, SCHWEFEL, WEIERSTRASS, ELLIPTIC],
           (10, 10, 10, 20, 20), (10, 10, 2.5, 25, 1e-6), (0, 100, 200, 400, 300)),
    Recipe(12, 1200, [SCHWEFEL, RASTRIGIN, ELLIPTIC, SCHAFFER, HAPPYCAT],
           (10, 20, 20, 30, 30), (2.5, 10, 1e-6, 10, 10), (0, 100, 200, 200, 100)),
    Recipe(13, 1300, [HC, RASTRIGIN, HA, SCHWEFEL, SCHAFFER],
           (10, 10, 10, 20, 20), (1, 10, 1, 2.5, 10), (200, 400, 300, 100, 0)),
    Recipe(14, 1400, [HAPPYCAT, GRIEROSEN, SCHWEFEL, SCHAFFER, ELLIPTIC, CIGAR, RASTRIGIN],
           (10, 20, 30, 40, 50, 50, 50), (10, 2.5, 2.5, 10, 1e-6, 1e-6, 10),
           (0, 100, 400, 200, 300, 400, 300)),
    Recipe(15, 1500, [RASTRIGIN, WEIERSTRASS, HAPPYCAT, SCHWEFEL, ROSENBROCK,
                      HGBAT, KATSUURA, SCHAFFER, GRIEROSEN, ACKLEY],
           (10, 10, 20, 20, 30, 30, 40, 40, 50, 50),
           (0.1, 0.25, 0.1, 0.025, 1e-3, 0.1, 1e-5, 10, 0.025, 1e-3),
           (300, 500, 300, 100, 400, 200, 400, 0, 100, 200)),
]

_CEC2020 = [
    Recipe(1, 100, [CIGAR]),
    Recipe(2, 1100, [SCHWEFEL]),
    Recipe(3, 700, [Term((Basic(basic.ripples, 0.2),), lunacek=True)]),
    Recipe(7, 1900, [GRIEROSEN]),
    Recipe(4, 1700, [HA]),
    Recipe(16, 1600, [HD]),
    Recipe(6, 2100, [HC]),
    Recipe(22, 2200, [RASTRIGIN, GRIEWANK, SCHWEFEL], (10, 20, 30), (1, 10, 1), (0, 100, 200)),
    Recipe(24, 2400, [ACKLEY, ELLIPTIC, GRIEWANK, RASTRIGIN],
           (10, 20, 30, 40), (10, 1e-6, 10, 1), (0, 100, 200, 300)),
    Recipe(25, 2500, [RASTRIGIN, HAPPYCAT, ACKLEY, DISCUS, ROSENBROCK],
           (10, 20, 30, 40, 50), (10, 1, 10, 1e-6, 1), (0, 100, 200, 300, 400)),
]
# fmt: on


def _opfunu_recipes() -> list[Recipe]:
    """What opfunu 1.0.0 computes under the name CEC 2020. Only its F1 is the official one."""
    schwefel = replace(SCHWEFEL, lift=418.9829)

    def bare(function: Basic) -> Basic:
        """Most scales are lost there, and the offsets of ±1 with them."""
        return replace(schwefel, scale=1) if function is SCHWEFEL else Basic(function.of_columns)

    def hybrid(term: Term, shuffle_first: bool) -> list[Term]:
        return [Term(tuple(map(bare, term.blocks)), term.tenths, shuffle_first=shuffle_first)]

    changes: list[dict] = [
        {},
        {"terms": [replace(CIGAR, scale=10)]},
        {"terms": [replace(CIGAR, scale=6)]},
        {"file": 4},
        {"file": 6, "terms": hybrid(HA, True)},
        {"file": 7, "terms": hybrid(HD, False)},
        {"file": 16, "terms": hybrid(HC, True)},
        {"terms": [bare(RASTRIGIN), bare(GRIEWANK), Term((schwefel,), rotated=False)]},
        {"terms": [ACKLEY, ELLIPTIC, bare(GRIEWANK), bare(RASTRIGIN)]},
        {
            "terms": [bare(RASTRIGIN), bare(HAPPYCAT), ACKLEY, DISCUS, ROSENBROCK],
            "one_centre": True,
        },
    ]
    return [replace(old, weight_at_centre=1, **new) for old, new in zip(_CEC2020, changes)]


SUITES = {"cec2015": _CEC2015, "cec2020": _CEC2020, "cec2020-opfunu": _opfunu_recipes()}


def build(suite: str, number: int, dim: int, instance: str | int) -> Problem:
    recipe, name = SUITES[suite][number - 1], f"{suite}/f{number}"
    source = suite.removesuffix("-opfunu")
    check_integer(f"dim of {name}", dim, 10 if recipe.shuffled else 2, MAX_DIM)
    if isinstance(instance, int):
        data = instances.generated(source, recipe, dim, instance)
    elif dim in instances.OFFICIAL_DIMS[source]:
        data = instances.official(source, recipe, dim, _recipes_of(source))
    else:
        error = unknown(f"dim of the official {source}", dim, instances.OFFICIAL_DIMS[source])
        raise InputError(f"{error} A generated instance, such as instance=0, takes any.")
    function = Assembled(recipe, data, remainder=-1 if source == "cec2015" else 0)
    variant = f"D = {dim}, instance {instance}"
    bounds = np.tile([-100.0, 100.0], (dim, 1))
    return Problem(name, bounds, float(recipe.minimum), function.optimum, variant, function)


def _recipes_of(source: str) -> list[Recipe]:
    return [recipe for suite in SUITES if suite.startswith(source) for recipe in SUITES[suite]]
