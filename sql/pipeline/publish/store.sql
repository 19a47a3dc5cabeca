-- These columns stand apart from sinks.sql, because a project may have an older copy of that.
-- noqa: disable=LT09,PRS
CREATE TEMPORARY TABLE online_event_totals (
    event_count BIGINT,
    late_count BIGINT,
    late_digest BIGINT,
    refilled_count BIGINT,
    refilled_digest BIGINT
) LIKE online_event_minutes;

CREATE TEMPORARY TABLE online_blocks (members BIGINT)
WITH ('sink.buffer-flush.max-rows' = '${publish_batch_blocks}')
LIKE online_features;

-- After an outage, what has expired meanwhile is read and dropped.
EXECUTE STATEMENT SET
BEGIN

    INSERT INTO online_blocks
    SELECT
        packed, cell, `minute`, ${run} AS run, MOD(`minute` / ${slot_minutes}, 8) AS slot, side,
        product_key, members
    FROM new_blocks
    WHERE cell IS NOT NULL;

    INSERT INTO online_minutes
    SELECT
        ${run} AS run, side, `minute`, MOD(`minute` / ${slot_minutes}, 8) AS slot,
        row_count, digest
    FROM new_windows
    WHERE 60 * CAST(`minute` AS BIGINT) >= UNIX_TIMESTAMP() - ${ttl_seconds};

    INSERT INTO online_event_totals
    SELECT
        ${run} AS run, side, `minute`, product_key,
        SUM(CAST(fingerprint AS BIGINT)) AS digest,
        COUNT(*) AS event_count,
        COUNT(*) FILTER (WHERE ${arrival} <> 'on time') AS late_count,
        SUM(IF(${arrival} <> 'on time', CAST(fingerprint AS BIGINT), 0)) AS late_digest,
        COUNT(*) FILTER (WHERE ${arrival} = 'refilled') AS refilled_count,
        SUM(IF(${arrival} = 'refilled', CAST(fingerprint AS BIGINT), 0)) AS refilled_digest
    FROM new_events
    WHERE 60 * CAST(`minute` + ${digest_minutes} AS BIGINT) >= UNIX_TIMESTAMP() - ${ttl_seconds}
    GROUP BY side, `minute`, product_key;

END;
