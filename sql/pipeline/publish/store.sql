-- After an outage, what has expired meanwhile is read and dropped.
-- noqa: disable=LT09
EXECUTE STATEMENT SET
BEGIN

    INSERT INTO online_features
    SELECT
        hexlake_float_bytes(ARRAY [
            ring0_1min, ring0_2min, ring0_4min, ring0_8min, ring0_16min, ring0_32min,
            ring1_1min, ring1_2min, ring1_4min, ring1_8min, ring1_16min, ring1_32min,
            ring2_1min, ring2_2min, ring2_4min, ring2_8min, ring2_16min, ring2_32min,
            ring3_1min, ring3_2min, ring3_4min, ring3_8min, ring3_16min, ring3_32min,
            ring4_1min, ring4_2min, ring4_4min, ring4_8min, ring4_16min, ring4_32min,
            ring5_1min, ring5_2min, ring5_4min, ring5_8min, ring5_16min, ring5_32min,
            ring10_1min, ring10_2min, ring10_4min, ring10_8min, ring10_16min, ring10_32min,
            ring15_1min, ring15_2min, ring15_4min, ring15_8min, ring15_16min, ring15_32min,
            ring20_1min, ring20_2min, ring20_4min, ring20_8min, ring20_16min, ring20_32min
        ]) AS packed,
        cell, `minute`, ${run} AS run, MOD(`minute` / ${slot_minutes}, 8) AS slot, side, product_key
    FROM new_features
    WHERE 60 * CAST(`minute` AS BIGINT) >= UNIX_TIMESTAMP() - ${ttl_seconds};

    INSERT INTO online_minutes
    SELECT
        ${run} AS run, side, `minute`, MOD(`minute` / ${slot_minutes}, 8) AS slot,
        row_count, digest
    FROM new_windows
    WHERE 60 * CAST(`minute` AS BIGINT) >= UNIX_TIMESTAMP() - ${ttl_seconds};

    INSERT INTO online_event_minutes
    SELECT ${run} AS run, side, `minute`, product_key, SUM(CAST(fingerprint AS BIGINT)) AS digest
    FROM new_events
    WHERE 60 * CAST(`minute` + 32 AS BIGINT) >= UNIX_TIMESTAMP() - ${ttl_seconds}
    GROUP BY side, `minute`, product_key;

END;
