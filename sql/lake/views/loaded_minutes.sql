-- Grain: load, period and minute, so a minute repeats where loads overlap.
CREATE OR REPLACE VIEW loaded_minutes AS
WITH finished AS (
    SELECT
        side,
        first_event || COALESCE(TRANSFORM(gaps, gap -> gap.event_after), ARRAY[]) AS starts,
        last_event || COALESCE(TRANSFORM(gaps, gap -> gap.event_before), ARRAY[]) AS ends
    FROM loads
    WHERE state = 'loaded' AND first_event IS NOT NULL
),

-- The parts of each load between its gaps.
spans AS (
    SELECT
        side,
        DATE_TRUNC('minute', first_event) AS first_minute,
        DATE_DIFF('minute', DATE_TRUNC('minute', first_event), last_event) + 1 AS minutes
    FROM finished
    CROSS JOIN UNNEST(ARRAY_SORT(starts), ARRAY_SORT(ends)) AS parts (first_event, last_event)
),

-- In blocks, because a sequence has at most 10,000 members.
spanned AS (
    SELECT
        side,
        DATE_ADD('minute', block + step, first_minute) AS window_end
    FROM spans
    CROSS JOIN UNNEST(SEQUENCE(0, minutes - 1, 10000)) AS blocks (block)
    CROSS JOIN UNNEST(SEQUENCE(1, LEAST(10000, minutes - block))) AS steps (step)
)

SELECT * FROM spanned
WHERE window_end <= CURRENT_TIMESTAMP;

COMMENT ON VIEW loaded_minutes IS
'Bookkeeping: the minutes that lie in the span of a load, outside its gaps.';
