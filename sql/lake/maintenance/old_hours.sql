-- A window belongs to the hour of the minute before its end, so its time leads by a minute.
SELECT
    side,
    product,
    DATE_TRUNC('hour', minute_start - INTERVAL '${lead_minutes}' MINUTE) AS hour_start,
    SUM(row_count) AS row_count
FROM (
    ${summary}
)
CROSS JOIN UNNEST(minutes)
WHERE minute_start < TIMESTAMP '${to} UTC' + INTERVAL '${lead_minutes}' MINUTE
GROUP BY 1, 2, 3
ORDER BY 3, 1, 2;
