DROP TABLE IF EXISTS recomputed_features;
