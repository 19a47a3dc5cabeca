WITH counts (side, events, late, rejected, filtered) AS (
    SELECT
        side,
        COUNT(*),
        COUNT_IF(is_late),
        0,
        0
    FROM events
    WHERE source LIKE 'kafka:%'
    GROUP BY side
    UNION ALL
    SELECT
        side,
        0,
        0,
        COUNT(*),
        0
    FROM rejected_events
    WHERE source LIKE 'kafka:%'
    GROUP BY side
    UNION ALL
    SELECT
        side,
        0,
        0,
        0,
        SUM(filtered_count)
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
