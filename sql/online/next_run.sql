-- In seconds since 2026, so that no run gets the number of one which was submitted and never begun.
SELECT GREATEST(run + 1, EXTRACT(EPOCH FROM NOW() - TIMESTAMPTZ '2026-01-01 UTC')::INTEGER) AS run
FROM publisher;
