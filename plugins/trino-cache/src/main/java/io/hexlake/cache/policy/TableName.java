package io.hexlake.cache.policy;

/** Trino gives both parts in lower case. */
public record TableName(String schema, String table) {}
