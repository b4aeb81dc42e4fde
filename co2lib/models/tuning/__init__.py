"""Searching for an estimator's settings or inputs."""
