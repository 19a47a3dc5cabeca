-- The events that enter live windows. A late one enters none, not even those still open, so every
-- window is either right or stale.
CREATE TEMPORARY VIEW timed_events AS
SELECT
    side,
    product,
    actor_id,
    cell,
    event_time,
    ${measures.name}_units,
    row_time
FROM checked_records
WHERE
    (kind = 'kept' AND reason IS NULL AND NOT is_late)
    OR (kind = 'stored' AND hexlake_in_area(cell, '${service_area}'));
