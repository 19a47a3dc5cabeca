package io.hexlake.parquet;

/** A value that so many rows in a row have. */
public record Run<T>(T value, int rows) {}
