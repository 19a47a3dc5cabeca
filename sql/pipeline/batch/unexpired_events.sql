-- The next step counts only the events that have not expired. It runs in another database, so that
-- final_counts.sql can give the steps after it a wider `minute_counts`.
USE default_catalog.default_database;

CREATE TEMPORARY VIEW expired_event_hours AS
SELECT
    product,
    hour_start,
    MAX(table_name = 'counts') AS has_no_counts
FROM `lake`.`${schema}`.expired_hours
WHERE table_name IN ('events', 'counts') AND side = '${side}'
GROUP BY product, hour_start
HAVING MAX(table_name = 'events');

CREATE TEMPORARY VIEW timed_events AS
SELECT *
FROM `lake`.`${schema}`.timed_events AS stored
WHERE
    NOT EXISTS (
        SELECT 1
        FROM expired_event_hours AS expired
        WHERE
            expired.product = stored.product
            AND stored.event_time >= expired.hour_start
            AND stored.event_time < expired.hour_start + INTERVAL '1' HOUR
    );
