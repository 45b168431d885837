"""`lance train eval`: the measurements, and the report that holds them."""
