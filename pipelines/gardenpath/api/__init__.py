"""The public Python API. `gardenpath` exports each of its names."""
