-- Grain: none; add up the rows of a side, product and minute. An expired hour stands in for
-- whatever `events` still holds of it.
CREATE OR REPLACE VIEW event_minutes AS
WITH stored AS (
    SELECT parts.*
    FROM (
        ${event_summary}
    )
    CROSS JOIN UNNEST(minutes) AS parts
),

expired AS (
    SELECT * FROM expired_hours
    WHERE table_name = 'events'
)

SELECT
    stored.side,
    stored.product,
    stored.minute_start,
    stored.row_count AS event_count,
    stored.late_count,
    stored.digest
FROM stored
LEFT JOIN expired
    ON
        stored.side = expired.side
        AND stored.product = expired.product
        AND DATE_TRUNC('hour', stored.minute_start) = expired.hour_start
WHERE expired.side IS NULL
UNION ALL
SELECT
    side,
    product,
    DATE_ADD('minute', minute_of_hour, hour_start) AS minute_start,
    row_count AS event_count,
    late_count,
    digest
FROM expired
CROSS JOIN UNNEST(minutes);

COMMENT ON VIEW event_minutes IS
'Bookkeeping: the events of each minute, with those that have expired.';
