"""Clients for Flink, Trino, S3, Kafka and PostgreSQL. They start no service."""
