-- The lake's tables again, as temporary ones: Flink cannot load a compiled plan that writes to a
-- table of an Iceberg catalog. `uid-suffix` names the state of each sink.
-- noqa: disable=PRS
CREATE TEMPORARY TABLE events_sink
WITH ('uid-suffix' = 'events-${sink_generation}', ${catalog_options})
LIKE events;

CREATE TEMPORARY TABLE rejected_events_sink
WITH ('uid-suffix' = 'rejected_events-${sink_generation}', ${catalog_options})
LIKE rejected_events;

CREATE TEMPORARY TABLE features_sink
WITH ('uid-suffix' = 'features-${sink_generation}', ${catalog_options})
LIKE features;

CREATE TEMPORARY TABLE window_log_sink
WITH ('uid-suffix' = 'window_log-${sink_generation}', ${catalog_options})
LIKE window_log;
