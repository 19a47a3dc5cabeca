SELECT
    *,
    JSON_FORMAT(JSON_EXTRACT(h3_cell_to_boundary_geojson(cell), '$.coordinates[0]')) AS outline
FROM {{ ref('latest_minute') }}
