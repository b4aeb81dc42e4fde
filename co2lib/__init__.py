"""Metaheuristics, benchmarks and forecasting models behind the book. Names load on first use."""

import os
import sys

import lazy_loader

if sys.platform == "darwin":
    # pip's torch and XGBoost each load their own OpenMP, and crash once either starts threads:
    # github.com/dmlc/xgboost/issues/11500. We use cores through joblib instead.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
