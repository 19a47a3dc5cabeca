-- Until the load is finished, its span is that of the file's readable times.
INSERT INTO loads
VALUES (
    '${load_id}',
    '${side}',
    '${source}',
    '${file_name}',
    '${mapping}',
    TIMESTAMP '${from} UTC',
    TIMESTAMP '${to} UTC',
    CAST(NULLIF('${first_event}', '') AS TIMESTAMP(6) WITH TIME ZONE),
    CAST(NULLIF('${last_event}', '') AS TIMESTAMP(6) WITH TIME ZONE),
    'loading',
    TIMESTAMP '${started_at} UTC'
);
