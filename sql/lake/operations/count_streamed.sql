WITH counts AS (
    SELECT
        side,
        SUM(row_count) AS events,
        SUM(late_count) AS late,
        0 AS rejected,
        0 AS filtered
    FROM (
        ${event_summary}
    )
    CROSS JOIN UNNEST(minutes)
    WHERE origin = 'kafka'
    GROUP BY side
    UNION ALL
    SELECT
        side,
        0 AS events,
        0 AS late,
        COUNT(*) AS rejected,
        0 AS filtered
    FROM rejected_events
    WHERE source LIKE 'kafka:%'
    GROUP BY side
    UNION ALL
    SELECT
        side,
        0 AS events,
        0 AS late,
        0 AS rejected,
        SUM(filtered_count) AS filtered
    FROM window_log
    WHERE writer = 'stream'
    GROUP BY side
)

SELECT
    side,
    SUM(events) AS events,
    SUM(late) AS late,
    SUM(rejected) AS rejected,
    SUM(filtered) AS filtered
FROM counts
GROUP BY side;
