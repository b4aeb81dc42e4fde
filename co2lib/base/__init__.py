"""What every other part leans on: checks, compiling, the cache and parallel jobs."""
