"""The tile kernel alone, under JMH."""
