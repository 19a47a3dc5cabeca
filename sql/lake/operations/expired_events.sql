-- By product, the first and the last minute of the hours whose events have expired, from 1970.
SELECT
    product,
    CAST(TO_UNIXTIME(MIN(hour_start)) / 60 AS BIGINT) AS first_minute,
    CAST(TO_UNIXTIME(MAX(hour_start)) / 60 AS BIGINT) + 59 AS last_minute
FROM expired_hours
WHERE table_name = 'events' AND side = '${side}'
GROUP BY product;
