-- Grain: minute, side, product and cell.
-- noqa: disable=LT05
CREATE OR REPLACE VIEW counts AS
SELECT
    window_end,
    side,
    product,
    entry[1] AS cell,
    entry[2] AS "count",
    CAST(entry[${measures.sum_entry}] * ${measures.unit} AS DECIMAL(28, ${measures.decimals})) AS ${measures.name}_sum,
    entry[${measures.count_entry}] AS ${measures.name}_count
FROM packed_counts
CROSS JOIN
    UNNEST(hexlake_unpack(ARRAY[
        packs['*'],
        ELEMENT_AT(packs, '${measures.name}')
    ])) AS entries (entry)
WHERE
    product IS NOT NULL
    AND side IN (
        '${sides.name}'
    );

COMMENT ON VIEW counts IS
'How many actors, or events without one, each cell had in the minute that ends at window_end.';
