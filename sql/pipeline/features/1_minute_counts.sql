-- An actor counts once per minute, in the cell and with the values of its latest event.
-- Events without an actor are grouped by cell instead, and each of them counts.
-- noqa: disable=LT01,LT05
CREATE TEMPORARY VIEW minute_counts AS
SELECT
    side,
    product,
    window_time AS minute_time,
    hexlake_latest_cell(event_time, cell) AS cell,
    CASE WHEN actor_id IS NULL THEN COUNT(*) ELSE 1 END AS `count`,
    -- For each measure, the counted events that have a value, and their sum. Flink calls it once.
    hexlake_totals(actor_id, event_time, cell, ARRAY[${all_units}])[${measures.count_index}] AS ${measures.name}_count,
    hexlake_totals(actor_id, event_time, cell, ARRAY[${all_units}])[${measures.sum_index}] AS ${measures.name}_sum
FROM TUMBLE(TABLE timed_events, DESCRIPTOR (row_time), INTERVAL '1' MINUTE)
GROUP BY
    -- First, because a batch run sorts by these, and compares quickly only their first bytes.
    actor_id,
    window_start,
    window_end,
    window_time,
    side,
    product,
    CASE WHEN actor_id IS NULL THEN cell END;
