CALL system.runtime.kill_query('${query_id}', 'The command that sent this query has ended');
