-- Until the load is finished, its span is that of the file's readable times.
INSERT INTO loads (
    load_id, side, source, file_name, mapping, period_from, period_to, first_event, last_event,
    state, started_at
)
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
