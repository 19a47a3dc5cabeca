-- From layout 3, which had only the default features. Each statement can run again.
ALTER TABLE schema_info ADD COLUMN IF NOT EXISTS feature_set VARCHAR  -- noqa: PRS
COMMENT 'As JSON: the rings, windows, sides and measures';

UPDATE schema_info SET feature_set = '${feature_set}'
WHERE feature_set IS NULL;
