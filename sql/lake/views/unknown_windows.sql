-- Grain: side and minute. A load that covers a lost minute is taken to have its records.
CREATE OR REPLACE VIEW unknown_windows AS
WITH lost_minutes AS (
    SELECT
        side,
        window_end
    FROM window_log
    WHERE writer = 'loss'
    EXCEPT
    SELECT
        side,
        window_end
    FROM loaded_minutes
)

SELECT DISTINCT
    side,
    DATE_ADD('minute', age, window_end) AS window_end
FROM lost_minutes
CROSS JOIN UNNEST(SEQUENCE(0, ${longest_window} - 1)) AS ages (age);

COMMENT ON VIEW unknown_windows IS
'Bookkeeping: the windows that may lack records which Kafka deleted before they were read.';
