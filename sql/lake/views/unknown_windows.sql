-- Grain: side and minute.
CREATE OR REPLACE VIEW unknown_windows AS
SELECT DISTINCT
    side,
    DATE_ADD('minute', age, window_end) AS window_end
FROM lost_minutes
CROSS JOIN UNNEST(SEQUENCE(0, ${longest_window} - 1)) AS ages (age);

COMMENT ON VIEW unknown_windows IS
'Bookkeeping: the windows that may lack records which Kafka deleted before they were read.';
