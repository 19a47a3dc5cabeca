-- Grain: load, period and minute, so a minute repeats where loads overlap.
CREATE OR REPLACE VIEW loaded_minutes AS
WITH spans AS (
    SELECT
        side,
        first_window,
        DATE_DIFF('minute', first_window, last_window) AS last_step
    FROM loaded_spans
)

-- In blocks, because a sequence has at most 10,000 members.
SELECT
    side,
    DATE_ADD('minute', block + step, first_window) AS window_end
FROM spans
CROSS JOIN UNNEST(SEQUENCE(0, last_step, 10000)) AS blocks (block)
CROSS JOIN UNNEST(SEQUENCE(0, LEAST(9999, last_step - block))) AS steps (step);

COMMENT ON VIEW loaded_minutes IS
'Bookkeeping: the minutes that lie in the span of a load, outside its gaps.';
