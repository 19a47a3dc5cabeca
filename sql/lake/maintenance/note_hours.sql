-- Notes what the hours held, before it is deleted. Only events have a digest, or can be late.
INSERT INTO expired_hours
WITH chosen AS (
    SELECT
        side,
        product,
        FROM_UNIXTIME(seconds, 'UTC') AS hour_start
    FROM UNNEST(
        CAST(JSON_PARSE('${hours}') AS ARRAY(ROW(side VARCHAR, product VARCHAR, seconds BIGINT)))
    )
),

minutes AS (
    SELECT
        side,
        product,
        DATE_TRUNC('minute', ${time_column} - INTERVAL '${lead_minutes}' MINUTE) AS minute_start,
        COUNT(*) AS row_count,
        COUNT_IF(${late_column}) AS late_count,
        SUM(COALESCE(${fingerprint_column}, 1)) AS digest
    FROM ${table}
    WHERE
        ${time_column} >= TIMESTAMP '${from} UTC' + INTERVAL '${lead_minutes}' MINUTE
        AND ${time_column} < TIMESTAMP '${to} UTC' + INTERVAL '${lead_minutes}' MINUTE
    GROUP BY 1, 2, 3
)

SELECT
    '${kept_name}' AS table_name,
    chosen.side,
    chosen.product,
    chosen.hour_start,
    ARRAY_AGG(ROW(MINUTE(minute_start), row_count, late_count, digest)) AS minutes
FROM minutes
INNER JOIN chosen
    ON
        minutes.side = chosen.side
        AND minutes.product = chosen.product
        AND DATE_TRUNC('hour', minutes.minute_start) = chosen.hour_start
GROUP BY chosen.side, chosen.product, chosen.hour_start;
