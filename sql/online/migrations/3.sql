-- Adds what judging late events needs. tables.sql explains the columns.
ALTER TABLE publisher
ADD windows INTEGER[],
ADD late_tolerance FLOAT8,
ADD refilled_at BIGINT;

ALTER TABLE served ADD late_share FLOAT8;

ALTER TABLE minutes ADD awaited_digest BIGINT;

ALTER TABLE event_minutes
ADD event_count BIGINT NOT NULL DEFAULT 0,
ADD late_count BIGINT NOT NULL DEFAULT 0,
ADD late_digest BIGINT NOT NULL DEFAULT 0,
ADD refilled_count BIGINT NOT NULL DEFAULT 0,
ADD refilled_digest BIGINT NOT NULL DEFAULT 0;
