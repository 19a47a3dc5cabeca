-- The first rejected records that have no actor, and an id somewhere in their text.
WITH doubtful AS (
    SELECT
        side,
        source,
        position,
        reason,
        SUBSTR(payload, GREATEST(1, REGEXP_POSITION(payload, '${pattern}') - 100), 200) AS excerpt
    FROM rejected_events
    WHERE actor_id IS NULL AND REGEXP_LIKE(payload, '${pattern}')
)

SELECT
    *,
    COUNT(*) OVER () AS total
FROM doubtful
ORDER BY side, source, position
LIMIT ${most};
