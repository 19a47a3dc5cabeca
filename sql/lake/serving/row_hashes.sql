-- As sql/online/row_hashes.sql gives them.
-- The linter does not know binary literals.
-- noqa: disable=CP02,LT01
SELECT
    product,
    cell,
    LOWER(TO_HEX(MD5(REDUCE(
        FLATTEN(ARRAY[
            ARRAY[${feature_groups.names}]
        ]),
        X'',
        (bytes, value) -> bytes || TO_IEEE754_32(COALESCE(value, CAST(NAN() AS REAL))),
        bytes -> bytes
    )))) AS hash
FROM features
WHERE side = '${side}' AND window_end = TIMESTAMP '${window_end} UTC';
