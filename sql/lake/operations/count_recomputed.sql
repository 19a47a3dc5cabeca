SELECT
    window_end,
    COUNT(*) AS row_count
FROM recomputed_features
GROUP BY window_end
ORDER BY window_end;
