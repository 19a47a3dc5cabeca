-- After an outage, what has expired meanwhile is read and dropped.
-- noqa: disable=LT09
EXECUTE STATEMENT SET
BEGIN

    INSERT INTO online_features
    SELECT
        hexlake_feature_bytes(ARRAY [
            ${features.name}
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
    WHERE 60 * CAST(`minute` + ${digest_minutes} AS BIGINT) >= UNIX_TIMESTAMP() - ${ttl_seconds}
    GROUP BY side, `minute`, product_key;

END;
