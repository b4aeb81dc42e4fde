"""Comparing optimizers on benchmark functions."""
