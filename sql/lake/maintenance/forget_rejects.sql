-- Of the records without an actor, those go that the user has chosen: all whose text has the id, or
-- some by their keys.
DELETE FROM rejected_events
WHERE
    actor_id = '${actor}'
    OR (
        actor_id IS NULL
        AND REGEXP_LIKE(payload, '${pattern}')
        AND (
            ${all_doubtful}
            OR CONTAINS(
                CAST(JSON_PARSE('${chosen}') AS ARRAY(ROW(VARCHAR, VARCHAR, BIGINT))),
                ROW(side, source, position)
            )
        )
    );
