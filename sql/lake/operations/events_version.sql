-- It changes with every commit. Reads metadata only.
SELECT snapshot_id
FROM "events$refs"
WHERE name = 'main';
