SELECT
    side,
    product
FROM event_minutes
UNION DISTINCT
SELECT
    side,
    product
FROM expired_hours;
