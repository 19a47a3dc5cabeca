CALL system.runtime.kill_query('${query_id}', 'Its command has ended');  -- noqa: PRS
