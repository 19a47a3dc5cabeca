-- Grain: load, period and part between its gaps. Spans overlap where loads do.
CREATE OR REPLACE VIEW loaded_spans AS
WITH finished AS (
    SELECT
        side,
        first_event || COALESCE(TRANSFORM(gaps, gap -> gap.event_after), ARRAY[]) AS starts,
        last_event || COALESCE(TRANSFORM(gaps, gap -> gap.event_before), ARRAY[]) AS ends
    FROM loads
    WHERE state = 'loaded' AND first_event IS NOT NULL
)

SELECT
    side,
    DATE_TRUNC('minute', first_event) + INTERVAL '1' MINUTE AS first_window,
    DATE_TRUNC('minute', LEAST(last_event + INTERVAL '1' MINUTE, CURRENT_TIMESTAMP)) AS last_window
FROM finished
CROSS JOIN UNNEST(ARRAY_SORT(starts), ARRAY_SORT(ends)) AS parts (first_event, last_event)
WHERE DATE_TRUNC('minute', first_event) + INTERVAL '1' MINUTE <= CURRENT_TIMESTAMP;

COMMENT ON VIEW loaded_spans IS
'Bookkeeping: the ends of the first and last minute of each load, between its gaps.';
