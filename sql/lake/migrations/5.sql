-- From layout 4, which had no counts. Those of events that have expired can no longer be made.
-- The launcher counts the others afterwards. The statements can run again.
INSERT INTO expired_hours
SELECT
    'counts' AS table_name,
    side,
    product,
    hour_start,
    ARBITRARY(minutes) AS minutes
FROM expired_hours
WHERE table_name IN ('events', 'counts')
GROUP BY side, product, hour_start
HAVING COUNT_IF(table_name = 'counts') = 0;

-- A day that is sorted by cell must be read whole to recount one of its hours.
ALTER TABLE events SET PROPERTIES sorted_by = ARRAY[];  -- noqa: PRS
