-- The hours whose counts can no longer be recomputed, because their events have expired.
SELECT
    COUNT(DISTINCT hour_start) AS hours,
    MAX(hour_start) AS last_hour
FROM (
    SELECT
        side,
        product,
        hour_start
    FROM expired_hours
    WHERE table_name = 'events'
    EXCEPT
    SELECT
        side,
        product,
        hour_start
    FROM expired_hours
    WHERE table_name = 'counts'
) AS final_hours;
