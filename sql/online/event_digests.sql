-- The digest of each minute's events, as far as the windows from a minute on reach back.
SELECT
    side,
    minute,
    SUM(digest) AS digest
FROM event_minutes
INNER JOIN publisher USING (run)
WHERE minute > ${minute} - ${longest_window}
GROUP BY side, minute;
