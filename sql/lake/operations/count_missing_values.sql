SELECT
    side,
    COUNT_IF("${measures.name}" IS NULL) AS ${measures.name}_missing
FROM events
WHERE source LIKE 'kafka:%'
GROUP BY side;
