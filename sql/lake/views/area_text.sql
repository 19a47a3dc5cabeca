-- One row. The text is empty where the schema has no service area.
CREATE OR REPLACE VIEW area_text AS
SELECT COALESCE(ARRAY_JOIN(ARRAY_AGG(part ORDER BY position), ''), '') AS area  -- noqa: LT14
FROM area_texts
INNER JOIN schema_info USING (service_area);

COMMENT ON VIEW area_text IS
'Bookkeeping: the service area as well-known text, as the functions take it.';
