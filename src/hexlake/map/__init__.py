"""The map of the features: one page, fed by a file of its own or by `hexlake serve`."""
