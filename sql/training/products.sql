-- The products that have events or counts in a period.
SELECT product
FROM event_minutes
WHERE
    minute_start > TIMESTAMP '${from} UTC' - INTERVAL '1' MINUTE
    AND minute_start < TIMESTAMP '${to} UTC'
UNION DISTINCT
SELECT product
FROM packed_counts
WHERE
    product IS NOT NULL
    AND window_end > TIMESTAMP '${from} UTC'
    AND window_end < TIMESTAMP '${to} UTC' + INTERVAL '1' MINUTE;
