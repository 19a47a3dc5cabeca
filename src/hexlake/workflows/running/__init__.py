"""`hexlake run`: keepers, each of which looks after one thing in a thread of its own."""
