"""The basic functions that the suites share. `z` has a coordinate per row, a point per column.

Index its rows: iterating over them gives numba strided views, which it does not vectorise.
"""

import numpy as np

from co2lib.base.compiling import Array, compiled, cos_pi, inline, sin_pi, sin_pi_squared


@compiled
def sphere(z: Array) -> Array:
    out = np.zeros(z.shape[1])
    for i in range(len(z)):
        for p in range(len(out)):
            out[p] += z[i, p] * z[i, p]
    return out


@compiled
def elliptic(z: Array) -> Array:
    out = np.zeros(z.shape[1])
    for i in range(len(z)):
        weight = 10.0 ** (6 * i / (len(z) - 1))
        for p in range(len(out)):
            out[p] += weight * z[i, p] * z[i, p]
    return out


@compiled
def cigar(z: Array) -> Array:
    return sphere(z[:1]) + 1e6 * sphere(z[1:])


@compiled
def discus(z: Array) -> Array:
    return 1e6 * sphere(z[:1]) + sphere(z[1:])


@inline
def _valley(a: float, b: float) -> float:
    return 100 * (a * a - b) ** 2 + (a - 1) ** 2


@compiled
def rosenbrock(z: Array) -> Array:
    out = np.zeros(z.shape[1])
    for i in range(len(z) - 1):
        following = z[i + 1]
        for p in range(len(out)):
            out[p] += _valley(z[i, p], following[p])
    return out


@compiled
def ripples(z: Array) -> Array:
    """Σ (1 − cos 2πz)."""
    out = np.zeros(z.shape[1])
    for i in range(len(z)):
        for p in range(len(out)):
            out[p] += 1 - cos_pi(2 * z[i, p])
    return out


@compiled
def rastrigin(z: Array) -> Array:
    # Added in the textbook's order, so that a point very near the optimum scores exactly 0.
    out = np.zeros(z.shape[1])
    for i in range(len(z)):
        for p in range(len(out)):
            out[p] += z[i, p] * z[i, p] - 10 * cos_pi(2 * z[i, p]) + 10
    return out


def ackley(z: Array) -> Array:
    n = len(z)
    return 20 * (1 - np.exp(-0.2 * np.sqrt(sphere(z) / n))) + np.e * (1 - np.exp(-ripples(z) / n))


@compiled
def weierstrass(z: Array) -> Array:
    out = np.zeros(z.shape[1])
    cosine, sine = np.empty_like(out), np.empty_like(out)
    for i in range(len(z)):
        for p in range(len(out)):
            cosine[p], sine[p] = cos_pi(2 * z[i, p]), sin_pi(2 * z[i, p])
        for k in range(0, 21, 3):
            weight = 0.5**k
            for p in range(len(out)):
                # Each term triples the last one's angle. Against W(0), a term is 1 − cos.
                c, s, total = cosine[p], sine[p], 0.0
                for j in range(3):
                    total += (1 - c) / (1 << j)
                    c, s = c * (c * c - 3 * s * s), s * (3 * c * c - s * s)
                cosine[p], sine[p] = c, s
                out[p] += weight * total
    return np.maximum(out, 0.0)


@compiled
def griewank(z: Array) -> Array:
    product = np.ones(z.shape[1])
    for i in range(len(z)):
        half_turns = 1 / (np.pi * np.sqrt(i + 1))
        for p in range(len(product)):
            product[p] *= cos_pi(z[i, p] * half_turns)
    return sphere(z) / 4000 - product + 1


@compiled
def schwefel(z: Array) -> Array:
    """−Σ z sin √|z|, folded back and penalised beyond ±500."""
    out = np.zeros(z.shape[1])
    penalty = 1e-4 / len(z)
    for i in range(len(z)):
        for p in range(len(out)):
            size = abs(z[i, p])
            folded = 500 * (np.floor(size * 0.002) + 1) - size if size > 500 else size
            excess = size - 500 if size > 500 else 0.0
            wave = np.copysign(folded, z[i, p]) * sin_pi(np.sqrt(abs(folded)) * (1 / np.pi))
            out[p] += penalty * excess * excess - wave
    return out


def katsuura(z: Array) -> Array:
    n = len(z)
    return 10 / n**2 * (_roughness(z) ** (10 / n**1.2) - 1).clip(0)


@compiled
def _roughness(z: Array) -> Array:
    product = np.ones(z.shape[1])
    for i in range(len(z)):
        for p in range(len(product)):
            total, power, inverse = 0.0, 2.0, 0.5
            for _ in range(32):
                total += abs(power * z[i, p] - np.rint(power * z[i, p])) * inverse
                power, inverse = power * 2, inverse * 0.5
            product[p] *= 1 + (i + 1) * total
    return product


@compiled
def total(z: Array) -> Array:
    out = np.zeros(z.shape[1])
    for i in range(len(z)):
        for p in range(len(out)):
            out[p] += z[i, p]
    return out


@compiled
def happycat(z: Array) -> Array:
    squares, n = sphere(z), len(z)
    return np.sqrt(np.sqrt(np.abs(squares - n))) + (0.5 * squares + total(z)) / n + 0.5


@compiled
def hgbat(z: Array) -> Array:
    squares, sums = sphere(z), total(z)
    return np.sqrt(np.abs(squares**2 - sums**2)) + (0.5 * squares + sums) / len(z) + 0.5


@compiled
def griewank_rosenbrock(z: Array) -> Array:
    out = np.zeros(z.shape[1])
    for i in range(len(z)):
        following = z[(i + 1) % len(z)]
        for p in range(len(out)):
            t = _valley(z[i, p], following[p])
            out[p] += t * t * 0.00025 + (1 - cos_pi(t * (1 / np.pi)))
    return out


@compiled
def schaffer(z: Array) -> Array:
    out = np.zeros(z.shape[1])
    for i in range(len(z)):
        following = z[(i + 1) % len(z)]
        for p in range(len(out)):
            q = z[i, p] * z[i, p] + following[p] * following[p]
            wave = sin_pi_squared(np.sqrt(q) * (1 / np.pi))
            out[p] += 0.5 + (wave - 0.5) / (1 + 0.001 * q) ** 2
    return out


@compiled
def centred(z: Array, centre: Array) -> Array:
    out = np.empty_like(z)
    for i in range(len(z)):
        for p in range(z.shape[1]):
            out[i, p] = z[i, p] - centre[i]
    return out
