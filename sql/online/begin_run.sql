-- A run begins with the newest covered minute of each side, and all products that the lake knows.
-- Its job may be running already, and then takes this lock as it commits.
SELECT PG_ADVISORY_XACT_LOCK('served'::REGCLASS::OID::BIGINT);

CREATE TEMPORARY TABLE newest ON COMMIT DROP AS
SELECT * FROM JSONB_TO_RECORDSET('${newest}') AS t (
    side TEXT, minute INTEGER, row_count BIGINT, digest BIGINT, awaited_digest BIGINT,
    is_stale BOOLEAN
);

-- What is served stays until the run has caught up, even where the lake has since taken it back.
UPDATE served SET is_stale = TRUE, late_share = NULL
WHERE
    minute > COALESCE((
        SELECT newest.minute FROM newest
        WHERE newest.side = served.side
    ), 0)
    OR (SELECT resolution <> ${resolution} OR service_area <> '${service_area}' FROM publisher);

UPDATE publisher SET
    run = ${run},
    resolution = ${resolution},
    service_area = '${service_area}',
    ttl_seconds = ${ttl_seconds},
    silent_minutes = ${silent_minutes},
    revision = ${revision},
    windows = '{${window_lengths}}',
    late_tolerance = ${late_tolerance},
    refilled_at = ${refilled_at_ms};

CREATE TEMPORARY TABLE known_products ON COMMIT DROP AS
SELECT * FROM JSONB_TO_RECORDSET('${products}') AS t (side TEXT, product TEXT)
UNION
SELECT
    side,
    product
FROM event_minutes
WHERE run = ${run};

DELETE FROM products
WHERE (side, product) NOT IN (SELECT * FROM known_products);

INSERT INTO products
SELECT * FROM known_products
ON CONFLICT DO NOTHING;

INSERT INTO minutes (run, side, minute, slot, row_count, digest, awaited_digest, is_stale)
SELECT
    publisher.run,
    newest.side,
    newest.minute,
    newest.minute / ${slot_minutes} % 8 AS slot,
    newest.row_count,
    newest.digest,
    newest.awaited_digest,
    newest.is_stale
FROM newest
CROSS JOIN publisher;
