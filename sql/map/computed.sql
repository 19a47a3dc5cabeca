-- A part of other statements: the rows of the given minutes and products, from the counts.
WITH wanted AS (
    SELECT
        side,
        product,
        FROM_UNIXTIME(seconds, 'UTC') AS window_end
    FROM
        UNNEST(CAST(
            JSON_PARSE('${computed}')
            AS ARRAY(ROW(side VARCHAR, product VARCHAR, minutes ARRAY(BIGINT)))
        ))
    CROSS JOIN UNNEST(minutes) AS ends (seconds)
)

SELECT
    side,
    product,
    window_end,
    cell,
    ${features.name}
FROM features_on_demand
INNER JOIN wanted USING (side, product, window_end)
WHERE
    ${computes}
    AND window_end > TIMESTAMP '${from} UTC'
    AND window_end <= TIMESTAMP '${to} UTC'
    AND DATE_DIFF('minute', window_end, TIMESTAMP '${to} UTC') % ${step_minutes} = 0
