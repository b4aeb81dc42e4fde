"""Reading users' CSV and Excel files, and checking them as time series."""
