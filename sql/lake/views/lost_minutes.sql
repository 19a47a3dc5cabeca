-- Grain: side and minute. A load that covers a lost minute is taken to have its records.
CREATE OR REPLACE VIEW lost_minutes AS
SELECT DISTINCT
    window_log.side,
    window_end
FROM window_log
LEFT JOIN loaded_spans
    ON window_log.side = loaded_spans.side AND window_end BETWEEN first_window AND last_window
WHERE writer = 'loss' AND first_window IS NULL;

COMMENT ON VIEW lost_minutes IS
'Bookkeeping: the minutes of which Kafka may have deleted records before they were read.';
