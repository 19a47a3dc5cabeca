-- Grain: node. The coordinator has the filter's problem, whether it is a worker or not.
SELECT
    nodes.node_id,
    nodes.is_worker,
    nodes.capacity_bytes,
    nodes.damaged_pages,
    nodes.folder_problem,
    nodes.filter_problem,
    COALESCE(SUM(figures.bytes_from_cache), 0) AS bytes_from_cache,
    COALESCE(SUM(figures.bytes_from_storage), 0) AS bytes_from_storage,
    COALESCE(SUM(figures.bytes_bypassed), 0) AS bytes_bypassed,
    COALESCE(SUM(figures.evictions), 0) AS evictions,
    COALESCE(SUM(figures.cached_bytes), 0) AS cached_bytes
FROM system.cache_nodes AS nodes
LEFT JOIN system.cache_tables AS figures ON nodes.node_id = figures.node_id
GROUP BY 1, 2, 3, 4, 5, 6
ORDER BY 1;
