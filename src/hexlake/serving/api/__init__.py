"""The HTTP interface of `hexlake serve`. It holds no state beyond its connections."""
