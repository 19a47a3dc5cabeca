-- How many records of each file are stored. The reason is NULL for events.
SELECT
    side,
    source,
    NULL AS reason,
    COUNT(*) AS records
FROM events
WHERE source LIKE 'file:%'
GROUP BY side, source
UNION ALL
SELECT
    side,
    source,
    reason,
    COUNT(*) AS records
FROM rejected_events
WHERE source LIKE 'file:%'
GROUP BY side, source, reason;
