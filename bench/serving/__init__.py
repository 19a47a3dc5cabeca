"""Lookups beside a stream, the publisher's rate, and the cities that two cores carry in all."""
