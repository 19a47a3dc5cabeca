-- Each table commits at every checkpoint. Rows are serialised to cross a union, so each side is
-- filtered before it. A line that names `sides` is repeated whole, and must not be broken.
-- noqa: disable=LT05,LT14
EXECUTE STATEMENT SET
BEGIN

    INSERT INTO events_sink (
        event_time, side, product, actor_id, lat, lng, cell, `source`, `position`, ingested_at,
        is_late, fingerprint,
        `${measures.name}`
    )
    SELECT
        event_time,
        side,
        product,
        actor_id,
        lat,
        lng,
        cell,
        `source`,
        `position`,
        CURRENT_TIMESTAMP AS ingested_at,
        is_late,
        fingerprint,
        ${measures.name}_value
    FROM (
        SELECT * FROM default_catalog.`${sides.name}`.checked_records WHERE kind = 'kept' AND reason IS NULL
    ) AS chosen;

    INSERT INTO rejected_events_sink (
        rejected_at, side, `source`, `position`, reason, payload, product, actor_id
    )
    SELECT
        CURRENT_TIMESTAMP AS rejected_at,
        side,
        `source`,
        `position`,
        reason,
        payload,
        product,
        actor_id
    FROM (
        SELECT * FROM default_catalog.`${sides.name}`.checked_records WHERE kind = 'kept' AND reason IS NOT NULL
    ) AS chosen;

    INSERT INTO counts_sink
    SELECT * FROM default_catalog.`${sides.name}`.packed_minutes;

    -- The tiles go to by_column/tiles_sink.sql. With a project's own feature SQL, the rows of
    -- `computed_features` go to `features_sink` instead.
    INSERT INTO ${features_sink}
    SELECT * FROM ${features_to_store};

    INSERT INTO window_log_sink
    SELECT * FROM default_catalog.`${sides.name}`.logged_windows;

END;
