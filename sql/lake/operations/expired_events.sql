-- By product, the first and the last minute, from 1970, of the hours whose events have expired.
-- With `uses_counts`, only of those whose counts have expired too.
WITH hours AS (
    SELECT
        product,
        hour_start
    FROM expired_hours
    WHERE table_name IN ('events', 'counts') AND side = '${side}'
    GROUP BY product, hour_start
    HAVING BOOL_OR(table_name = 'events') AND (BOOL_OR(table_name = 'counts') OR NOT ${uses_counts})
)

SELECT
    product,
    CAST(TO_UNIXTIME(MIN(hour_start)) / 60 AS BIGINT) AS first_minute,
    CAST(TO_UNIXTIME(MAX(hour_start)) / 60 AS BIGINT) + 59 AS last_minute
FROM hours
GROUP BY product;
