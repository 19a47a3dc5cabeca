-- In one commit, replaces the stale counts of a period. Those whose events have expired are final.
MERGE INTO packed_counts AS stored
USING (
    WITH stale_minutes AS (
        SELECT
            side,
            window_end,
            digest
        FROM minute_status
        WHERE
            side = '${side}'
            AND window_end >= TIMESTAMP '${from} UTC'
            AND window_end < TIMESTAMP '${to} UTC'
            AND (is_stale OR ${even_if_fresh})
    ),

    final_hours AS (
        SELECT
            hour_start,
            ARRAY_AGG(product) AS final_products
        FROM expired_hours
        WHERE table_name = 'events' AND side = '${side}'
        GROUP BY hour_start
    )

    -- Each minute comes twice: to remove its old rows, and as its new row without a product.
    SELECT
        is_new,
        window_end,
        COALESCE(final_products, ARRAY[]) AS final_products,
        NULL AS product,
        NULL AS packs,
        digest,
        schema_info.service_area || ' ${measure_decimals}' AS basis
    FROM stale_minutes
    CROSS JOIN schema_info
    LEFT JOIN final_hours ON DATE_TRUNC('hour', window_end - INTERVAL '1' MINUTE) = hour_start
    CROSS JOIN UNNEST(IF(digest IS NULL, ARRAY[FALSE], ARRAY[FALSE, TRUE])) AS roles (is_new)
    UNION ALL
    SELECT
        TRUE AS is_new,
        window_end,
        NULL AS final_products,
        product,
        MAP(ARRAY[
            '*',
            '${measures.name}'
        ], packs) AS packs,
        NULL AS digest,
        NULL AS basis
    FROM (
        ${recounted}
    )
) AS change
    ON
        NOT change.is_new
        AND stored.side = '${side}'
        AND stored.window_end >= TIMESTAMP '${from} UTC'
        AND stored.window_end < TIMESTAMP '${to} UTC'
        AND stored.window_end = change.window_end
WHEN MATCHED AND (stored.product IS NULL OR NOT CONTAINS(change.final_products, stored.product))
THEN DELETE
WHEN NOT MATCHED AND change.is_new
THEN
    INSERT VALUES (
        change.window_end,
        '${side}',
        change.product,
        change.packs,
        change.digest,
        change.basis
    );
