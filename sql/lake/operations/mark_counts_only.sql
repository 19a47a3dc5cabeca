-- Marks the hours of a load that have no feature rows, not even expired ones.
INSERT INTO counts_only_marks
WITH periods AS (
    SELECT
        FROM_UNIXTIME(first_second, 'UTC') AS first_hour,
        (end_second - first_second) / 3600 - 1 AS last_step
    FROM
        UNNEST(
            CAST(JSON_PARSE('${periods}') AS ARRAY(ROW(first_second BIGINT, end_second BIGINT)))
        )
),

-- In blocks, because a sequence has at most 10,000 members.
unmarked AS (
    SELECT DATE_ADD('hour', step, first_hour) AS hour_start
    FROM periods
    CROSS JOIN UNNEST(SEQUENCE(0, last_step, 10000)) AS blocks (block)
    CROSS JOIN UNNEST(SEQUENCE(block, LEAST(block + 9999, last_step))) AS steps (step)
    EXCEPT
    SELECT DATE_TRUNC('hour', window_end) AS hour_start
    FROM feature_counts
    WHERE side = '${side}'
    EXCEPT
    SELECT hour_start
    FROM counts_only_marks
    WHERE load_id = '${load_id}'
)

SELECT
    '${side}' AS side,
    hour_start,
    '${load_id}' AS load_id
FROM unmarked;
