-- Both inserts share one plan for `checked_records`, so each record is read and judged once.
SET 'table.optimizer.reuse-optimize-block-with-digest-enabled' = 'true';
SET 'table.optimizer.reuse-source-enabled' = 'true';

EXECUTE STATEMENT SET
BEGIN

    INSERT INTO events (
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
        received_at AS ingested_at,
        is_late,
        fingerprint,
        ${measures.name}_value
    FROM checked_records
    WHERE reason IS NULL;

    INSERT INTO rejected_events (
        rejected_at, side, `source`, `position`, reason, payload, product, actor_id
    )
    SELECT
        received_at AS rejected_at,
        side,
        `source`,
        `position`,
        reason,
        payload,
        product,
        actor_id
    FROM checked_records
    WHERE reason IS NOT NULL;

END;
