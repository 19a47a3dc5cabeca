DROP TABLE IF EXISTS recomputed_features;

CREATE TABLE recomputed_features AS
SELECT * FROM features
WITH NO DATA;
