-- Ticks give a quiet minute its row here. The records that Kafka lost in a minute count as one
-- fingerprint of -1, so that no digest of the stored events alone matches a window that lacks them.
CREATE TEMPORARY VIEW minute_totals AS
SELECT
    side,
    window_time AS minute_time,
    SUM(CASE
        WHEN kind = 'kept' THEN CAST(fingerprint AS BIGINT)
        WHEN kind = 'stored' THEN `position`
        ELSE IF(problem IS NULL, 0, -1)
    END) AS digest,
    COUNT(*) FILTER (WHERE kind = 'filtered') AS filtered_count
FROM TUMBLE(TABLE checked_records, DESCRIPTOR (row_time), INTERVAL '1' MINUTE)
WHERE kind <> 'kept' OR (reason IS NULL AND NOT is_late)
GROUP BY window_start, window_end, window_time, side;

-- What the features of each window were computed from, and how many rows they have.
CREATE TEMPORARY VIEW window_facts AS
SELECT
    side,
    window_time AS minute_time,
    SUM(digest) AS digest,
    CAST(0 AS BIGINT) AS row_count,
    SUM(IF(minute_time = window_time, filtered_count, 0)) AS filtered_count
FROM HOP(  -- noqa: PRS,CP02
    TABLE minute_totals, DESCRIPTOR (minute_time),
    INTERVAL '1' MINUTE, INTERVAL '${longest_interval}' HOUR TO MINUTE
)
GROUP BY window_start, window_end, window_time, side
UNION ALL
SELECT
    side,
    minute_time,
    0 AS digest,
    hexlake_row_count(
        tile, window_end, counts, ${largest_ring}, ${longest_window}, '${service_area}'
    ) AS row_count,
    0 AS filtered_count
FROM tile_windows;

CREATE TEMPORARY VIEW closed_windows AS
SELECT
    side,
    CAST(window_end AS TIMESTAMP_LTZ(3)) AS window_end,
    ${revision} AS revision,
    'stream' AS writer,
    SUM(digest) AS digest,
    '${service_area}' AS service_area,
    SUM(row_count) AS row_count,
    SUM(filtered_count) AS filtered_count
FROM TUMBLE(TABLE window_facts, DESCRIPTOR (minute_time), INTERVAL '1' MINUTE)
GROUP BY window_start, window_end, side;

CREATE TEMPORARY VIEW lost_minutes AS
SELECT
    side,
    row_time + INTERVAL '0.001' SECOND AS window_end,
    0 AS revision,
    'loss' AS writer,
    -1 AS digest,
    '${service_area}' AS service_area,
    CAST(NULL AS BIGINT) AS row_count,
    CAST(NULL AS BIGINT) AS filtered_count
FROM checked_records
WHERE kind = 'tick' AND problem = 'lost';

-- Both go into one table, so a window is never committed without its loss. The filter is that of
-- both_sides.sql.
CREATE TEMPORARY VIEW logged_windows AS
SELECT * FROM closed_windows
WHERE digest IS NULL OR window_end > CAST('${closed_before}' AS TIMESTAMP_LTZ(3))
UNION ALL
SELECT * FROM lost_minutes;
