"""Clients for Flink, Trino and the object store."""
