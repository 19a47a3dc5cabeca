-- dbt_project.yml puts the label into a comment in each query.
SELECT query_id
FROM system.runtime.queries
WHERE source LIKE 'dbt%' AND STRPOS(query, '${label}') > 0 AND state NOT IN ('FINISHED', 'FAILED');
