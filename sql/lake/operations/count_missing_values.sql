SELECT
    side,
    SUM(row_count - value_counts[${measures.position}]) AS ${measures.name}_missing
FROM (
    ${event_summary}
)
CROSS JOIN UNNEST(minutes)
WHERE origin = 'kafka'
GROUP BY side;
