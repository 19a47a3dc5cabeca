-- A batch run uses two revisions: this one to claim windows, and the next to complete them.
SELECT COALESCE(MAX(revision), 0) + 1 AS revision
FROM window_log;
