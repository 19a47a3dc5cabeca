"""The feature set of a project that declares none. `hexlake.online` imports this."""

RINGS = (0, 1, 2, 3, 4, 5, 10, 15, 20)
WINDOWS = (1, 2, 4, 8, 16, 32)
SIDES = ("demand", "supply")
