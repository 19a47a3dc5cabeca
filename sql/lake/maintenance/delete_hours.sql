DELETE FROM ${table}
WHERE
    ${is_data}
    AND ${time_column} >= TIMESTAMP '${from} UTC' + INTERVAL '${lead_minutes}' MINUTE
    AND ${time_column} < TIMESTAMP '${to} UTC' + INTERVAL '${lead_minutes}' MINUTE
    AND (
        side,
        COALESCE(product, 'any'),
        DATE_TRUNC('hour', ${time_column} - INTERVAL '${lead_minutes}' MINUTE)
    ) IN (
        SELECT
            side,
            product,
            FROM_UNIXTIME(seconds, 'UTC') AS hour_start
        FROM UNNEST(CAST(
            JSON_PARSE('${hours}') AS ARRAY(ROW(side VARCHAR, product VARCHAR, seconds BIGINT))
        ))
    );
