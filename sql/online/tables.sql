-- The online store of one schema. A `minute` is a window's end, in minutes since 1970. Each start
-- of the publisher is a `run` with rows of its own, so that two versions of a minute never mix.
CREATE SCHEMA IF NOT EXISTS "${schema}";

-- One row.
CREATE TABLE IF NOT EXISTS publisher (
    layout_version INTEGER NOT NULL,
    run INTEGER NOT NULL DEFAULT 0,
    resolution INTEGER,
    service_area TEXT,
    ttl_seconds BIGINT,
    silent_minutes INTEGER,
    -- The first revision of window_log that the run did not see as it started.
    revision BIGINT,
    windows INTEGER[],
    late_tolerance FLOAT8,
    -- When the stream last rebuilt its windows, as the run knows it, in milliseconds since 1970.
    refilled_at BIGINT
);

INSERT INTO publisher (layout_version)
SELECT ${layout_version}
WHERE NOT EXISTS (SELECT 1 FROM publisher);

UPDATE publisher SET layout_version = ${layout_version};

-- One row, which readers may select: what `lookup_packed` gives for each cell, in its order.
CREATE TABLE IF NOT EXISTS feature_set (
    -- A hash of the sides and features.
    version TEXT NOT NULL,
    sides TEXT[] NOT NULL,
    features TEXT[] NOT NULL,
    longest_window INTEGER NOT NULL,
    -- What a cell without a row gets: zeros, and NaN for the means.
    quiet BYTEA NOT NULL,
    has_unknown_values BOOLEAN NOT NULL DEFAULT FALSE
);

-- Where a cell without a row has more values that are NULL. The mask has NaN in their places.
CREATE TABLE IF NOT EXISTS unknown_values (
    side TEXT NOT NULL,
    after_minute INTEGER NOT NULL,
    through_minute INTEGER NOT NULL,
    -- NULL for all.
    products TEXT[],
    mask BIT VARYING NOT NULL
);

-- It has no rows. It is the type that `lookup_packed` returns.
CREATE TABLE IF NOT EXISTS packed_answer (
    request INTEGER,
    side TEXT,
    product TEXT,
    cell BIGINT,
    status TEXT,
    window_end TIMESTAMPTZ,
    packed BYTEA
);

-- The minutes go round eight slots. One whose minutes have all expired is truncated, which leaves
-- nothing to vacuum and locks nothing that a lookup reads.
CREATE TABLE IF NOT EXISTS features (
    -- For each cell of a block, the columns of `zeros` in four bytes each, with NaN for NULL.
    -- blocks.sql says which cells those are.
    packed BYTEA NOT NULL,
    cell BIGINT,
    minute INTEGER,
    run INTEGER,
    slot INTEGER,
    side TEXT COLLATE "C",
    product TEXT COLLATE "C",
    PRIMARY KEY (cell, minute, run, slot, side, product)
) PARTITION BY LIST (slot);

CREATE TABLE IF NOT EXISTS features_0 PARTITION OF features FOR VALUES IN (0);
CREATE TABLE IF NOT EXISTS features_1 PARTITION OF features FOR VALUES IN (1);
CREATE TABLE IF NOT EXISTS features_2 PARTITION OF features FOR VALUES IN (2);
CREATE TABLE IF NOT EXISTS features_3 PARTITION OF features FOR VALUES IN (3);
CREATE TABLE IF NOT EXISTS features_4 PARTITION OF features FOR VALUES IN (4);
CREATE TABLE IF NOT EXISTS features_5 PARTITION OF features FOR VALUES IN (5);
CREATE TABLE IF NOT EXISTS features_6 PARTITION OF features FOR VALUES IN (6);
CREATE TABLE IF NOT EXISTS features_7 PARTITION OF features FOR VALUES IN (7);

-- How many rows of a minute have arrived. Each connection counts apart, so none waits for another.
CREATE TABLE IF NOT EXISTS arrivals (
    run INTEGER,
    side TEXT,
    minute INTEGER,
    backend INTEGER,
    slot INTEGER NOT NULL,
    row_count BIGINT NOT NULL,
    PRIMARY KEY (run, side, minute, backend)
);

-- How many rows a minute has in the lake, and the digest of the events that they were made from.
CREATE TABLE IF NOT EXISTS minutes (
    run INTEGER,
    side TEXT,
    minute INTEGER,
    slot INTEGER NOT NULL,
    row_count BIGINT NOT NULL,
    digest BIGINT NOT NULL,
    is_stale BOOLEAN NOT NULL DEFAULT FALSE,
    logged_at TIMESTAMPTZ NOT NULL DEFAULT NOW(),
    -- For a run's first minute, the digest of all its events that the lake had then.
    awaited_digest BIGINT,
    PRIMARY KEY (run, side, minute)
);

-- The digest of the stored events of the minute that ends then, late ones included.
CREATE TABLE IF NOT EXISTS event_minutes (
    run INTEGER,
    side TEXT,
    minute INTEGER,
    product TEXT,
    digest BIGINT NOT NULL,
    event_count BIGINT NOT NULL DEFAULT 0,
    late_count BIGINT NOT NULL DEFAULT 0,
    late_digest BIGINT NOT NULL DEFAULT 0,
    -- Those of the late events that a rebuild of the stream's windows took in.
    refilled_count BIGINT NOT NULL DEFAULT 0,
    refilled_digest BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (run, side, minute, product)
);

-- The minute that lookups give. `slot` is NULL once its rows have been removed.
CREATE TABLE IF NOT EXISTS served (
    side TEXT PRIMARY KEY,
    minute INTEGER NOT NULL,
    run INTEGER NOT NULL,
    slot INTEGER,
    is_stale BOOLEAN NOT NULL,
    is_silent BOOLEAN NOT NULL,
    -- NULL where the minute is stale for another reason than late events.
    late_share FLOAT8
);

-- Readers may select it. In the statement of a lookup, it is of the same minute.
CREATE OR REPLACE VIEW late_shares AS
SELECT
    side,
    late_share
FROM served;

CREATE TABLE IF NOT EXISTS products (
    side TEXT,
    product TEXT,
    PRIMARY KEY (side, product)
);

-- Readers may select it too. It has a row for each side that has ever had an event.
CREATE OR REPLACE VIEW served_minutes AS
SELECT
    side,
    CASE
        WHEN slot IS NULL OR 60::BIGINT * minute + ttl_seconds < EXTRACT(EPOCH FROM NOW())
            THEN 'expired'
        WHEN is_silent THEN 'silent'
        WHEN is_stale THEN 'stale'
        ELSE 'ok'
    END AS status,
    TO_TIMESTAMP(60::BIGINT * minute) AS window_end,
    late_share
FROM (SELECT DISTINCT side FROM products) AS sides
LEFT JOIN served USING (side)
CROSS JOIN publisher;

-- The service area. A coarser cell stands for all its descendants.
CREATE TABLE IF NOT EXISTS area_cells (cell BIGINT PRIMARY KEY);
