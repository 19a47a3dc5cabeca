SELECT query_id
FROM system.runtime.queries
WHERE source = '${client}' AND state NOT IN ('FINISHED', 'FAILED');
