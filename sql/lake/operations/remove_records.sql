-- The load's rows stay until its hours are recomputed, so that a second try knows their span.
UPDATE loads SET state = 'unloading'
WHERE load_id = '${load_id}';

DELETE FROM events
WHERE side = '${side}' AND source = '${source}';

DELETE FROM rejected_events
WHERE side = '${side}' AND source = '${source}';

DELETE FROM counts_only_marks
WHERE load_id = '${load_id}';
