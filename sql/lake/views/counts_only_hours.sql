-- Grain: side and hour. An hour that a stream has given rows is an ordinary one.
CREATE OR REPLACE VIEW counts_only_hours AS
SELECT
    side,
    hour_start
FROM counts_only_marks
EXCEPT
SELECT
    side,
    DATE_TRUNC('hour', window_end) AS hour_start
FROM window_log
WHERE writer = 'stream' AND row_count > 0;

COMMENT ON VIEW counts_only_hours IS
'Bookkeeping: the hours that have counts, and are meant to have no feature rows.';
