SELECT
    `source`,
    `position`,
    event_time,
    lat,
    lng,
    actor_id,
    product,
    ${measure_fields.name}_value,
    IF(kind = 'filtered', 'filtered', COALESCE(reason, 'event')) AS verdict
FROM checked_records
WHERE kind <> 'tick';
