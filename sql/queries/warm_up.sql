-- Runs a few times when the cluster starts, so that the first real query does not load and compile
-- Flink. The table is the smallest of some schema, or else a row of constants.
SELECT
    a.layout_version,
    COUNT(*) AS pairs,
    MAX(h3_latlng_to_cell(1, 2, b.resolution)) AS cell
FROM ${warm_up_table} AS a
INNER JOIN ${warm_up_table} AS b ON a.resolution = b.resolution
GROUP BY a.layout_version
ORDER BY pairs DESC
LIMIT 10;
