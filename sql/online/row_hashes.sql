-- As sql/lake/serving/row_hashes.sql gives them.
SELECT
    product,
    (cell & ~(63::BIGINT << UNUSED_BITS(cell))) | (place::BIGINT << UNUSED_BITS(cell)) AS cell,
    MD5(CELL_BYTES(packed, members, place)) AS hash
FROM features
CROSS JOIN GENERATE_SERIES(0, 63) AS place
WHERE
    slot = ${slot} AND run = ${run} AND side = '${side}' AND minute = ${minute}
    AND COALESCE((members >> place) & 1 = 1, (cell >> UNUSED_BITS(cell)) & 63 = place);
