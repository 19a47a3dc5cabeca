-- A side that was dropped keeps its events. This drops whole files without reading them.
DELETE FROM features
WHERE side NOT IN (
    '${sides.name}'
);
