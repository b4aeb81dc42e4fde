"""Each paper's method (model, search ranges and optimizer) as a factory, in a module of its name.

Every factory takes `optimizer`, `population`, `iterations` and `seed`, with the paper's budget as
defaults, and returns a regressor of raw inputs that scales and tunes on its training rows alone.
"""
