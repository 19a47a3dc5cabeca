"""Benchmarks. Each starts its own services, prints a table and then one line of JSON."""
