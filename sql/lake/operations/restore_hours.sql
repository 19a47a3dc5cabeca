-- Where minutes have expired and their events have not, a change of the events brings the minutes
-- back for a while, so that the rollups can follow. Without its row here, such an hour is stale.
DELETE FROM expired_hours
WHERE
    table_name = 'features'
    AND side = '${side}'
    AND hour_start + INTERVAL '1' HOUR >= TIMESTAMP '${from} UTC'
    AND hour_start < TIMESTAMP '${to} UTC'
    AND (product, hour_start) NOT IN (
        SELECT
            product,
            DATE_ADD('hour', later, hour_start) AS hour_start
        FROM expired_hours
        CROSS JOIN UNNEST(SEQUENCE(0, ${reach_hours})) AS reach (later)
        WHERE table_name = 'events' AND side = '${side}'
    )
    AND (
        ${even_if_fresh}
        OR hour_start IN (
            SELECT DATE_TRUNC('hour', window_end - INTERVAL '1' MINUTE)
            FROM window_status
            WHERE side = '${side}' AND is_stale
        )
    );
