-- The summaries of files of `features`, from what the sink has noted in their footers.
INSERT INTO file_summaries
SELECT
    'features' AS table_name,
    file_key,
    TRANSFORM(
        minutes,
        noted -> (
            noted.side, noted.product, '', FROM_UNIXTIME(noted.seconds, 'UTC'), noted.row_count,
            0, 0, ARRAY[]
        )
    ) AS minutes
FROM UNNEST(CAST(JSON_PARSE('${notes}') AS ARRAY(ROW(
    file_key BIGINT,
    minutes ARRAY(ROW(side VARCHAR, product VARCHAR, seconds BIGINT, row_count BIGINT))
)))) AS notes (file_key, minutes);
