-- A product or an actor has at most 512 characters and no NUL, so that it can be a key in
-- PostgreSQL and the value of a flag. An event that is stored already keeps its product.
CREATE TEMPORARY VIEW named_records AS
SELECT
    records.*,
    kind <> 'stored' AND NOT hexlake_is_name(product) AS has_bad_product,
    NOT hexlake_is_name(actor_id) AS has_bad_actor
FROM records;

-- The cell is NULL where a coordinate is missing, not finite or out of range. A measure is summed
-- in whole units of its last decimal, so that the order never matters.
CREATE TEMPORARY VIEW located_records AS
SELECT
    side,
    `source`,
    `position`,
    kind,
    is_late,
    row_time,
    received_at,
    payload,
    problem,
    event_time,
    lat,
    lng,
    h3_latlng_to_cell(lat, lng, ${resolution}) AS cell,
    NULLIF(actor_id, '') AS actor_id,
    -- Its type must stay NOT NULL, which the ids of a stream's saved windows depend on.
    COALESCE(CASE WHEN product <> '' AND NOT has_bad_product THEN product END, 'any') AS product,
    ${measures.name}_value,
    CAST(${measures.name}_value * ${measures.scale} AS BIGINT) AS ${measures.name}_units,
    has_bad_product,
    has_bad_actor
FROM named_records;

-- A record is an event where `reason` is NULL. The first reason that applies is the one given.
CREATE TEMPORARY VIEW checked_records AS
SELECT
    located_records.*,
    hexlake_fingerprint_with(
        hexlake_fingerprint(event_time, cell, product, actor_id),
        ${measures.name}_units
    ) AS fingerprint,
    CASE
        WHEN problem IS NOT NULL THEN problem
        WHEN event_time IS NULL THEN 'bad_time'
        WHEN event_time > received_at + INTERVAL '5' MINUTE THEN 'future_time'
        WHEN cell IS NULL OR (ABS(lat) = 0 AND ABS(lng) = 0) THEN 'bad_coordinates'
        WHEN NOT hexlake_in_area(cell, '${service_area}') THEN 'outside_area'
        WHEN has_bad_product THEN 'bad_product'
        WHEN has_bad_actor THEN 'bad_actor'
        -- too_old or blocked. The namespaces may change at any moment, so call this only here.
        ELSE hexlake_refusal(product, event_time, received_at, '${namespaces}')
    END AS reason
FROM located_records;
