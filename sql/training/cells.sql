-- The cells that have a count in a period.
WITH wanted_minutes AS (  -- noqa: ST03
    SELECT
        side,
        window_end,
        is_stale
    FROM minute_status
    WHERE
        window_end > TIMESTAMP '${from} UTC'
        AND window_end < TIMESTAMP '${to} UTC' + INTERVAL '1' MINUTE
)

SELECT DISTINCT entry[1] AS cell
FROM (
    ${current_counts}
)
CROSS JOIN UNNEST(hexlake_unpack(ARRAY[packs[1]])) AS entries (entry);
