"""One RBF + sigmoid SVR candidate on the China data, searched by MPA in both libraries."""

from pathlib import Path

import numpy as np
from harness import Case, main

TABLE = Path(__file__).parent.parent / "co2lib" / "data" / "tables" / "china_energy.csv"


def china():
    table = np.loadtxt(TABLE, delimiter=",", skiprows=1)[:, 1:]
    table = (table - table.min(axis=0)) / np.ptp(table, axis=0)
    y = table[:, -1]
    return np.column_stack([table[3:, :-1], y[2:-1], y[1:-2], y[:-3]]), y[3:]


def ours(_):
    from co2lib.models import LastRows
    from co2lib.models.methods.egmpa_svr import kernel_search

    like_the_peer = {"epsilon": 0.01, "coef0": 0.0, "shared_gamma": True}

    def job():
        search = kernel_search(
            optimizer="mpa", iterations=50, cv=LastRows(6), refit=False, **like_the_peer
        )
        return search.fit(*china()).n_fits_  # repeats that we skip are not counted

    job()
    return job


def peer(_):
    from mealpy import MPA, FloatVar
    from sklearn.metrics.pairwise import rbf_kernel, sigmoid_kernel
    from sklearn.svm import SVR

    X, y = china()

    def job():
        calls = 0

        def fitness(candidate):
            nonlocal calls
            calls += 1
            c, g, weight = candidate

            def kernel(a, b):
                return weight * rbf_kernel(a, b, g) + (1 - weight) * sigmoid_kernel(a, b, g, 0)

            model = SVR(kernel=kernel, C=c, epsilon=0.01).fit(X[:-6], y[:-6])
            return np.sqrt(np.mean((model.predict(X[-6:]) - y[-6:]) ** 2))

        box = FloatVar([0.01, 0.01, 0.001], [100, 100, 0.999])
        MPA.OriginalMPA(100, 30).solve({"obj_func": fitness, "bounds": box, "log_to": None}, seed=0)
        return calls

    return job


if __name__ == "__main__":
    main({"svr": Case(ours, peer)})
