-- The nodes to which the coordinator gives work on the lake.
SELECT node_id
FROM system.cache_nodes
WHERE is_worker;
