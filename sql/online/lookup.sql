-- PostgreSQL has no cast from bytes to REAL. A number's 32 bits are its sign, 8 of exponent and 23
-- of fraction. Every step is exact. An exponent of all ones is NaN, which stands for NULL.
CREATE OR REPLACE FUNCTION unpacked(packed BYTEA) RETURNS ZEROS
LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = "${schema}", pg_temp
SET extra_float_digits = 1 AS $$
DECLARE
    numbers REAL[] := ARRAY(
        SELECT
            (1 - 2 * (bits >> 31 & 1))
            * ((bits & 8388607) + 8388608 * LEAST(bits >> 23 & 255, 1))
            * POWER(2::FLOAT8, NULLIF(GREATEST(bits >> 23 & 255, 1), 255) - 150)
        FROM (
            SELECT
                GET_BYTE(packed, n) << 24 | (GET_BYTE(packed, n + 1) << 16)
                | (GET_BYTE(packed, n + 2) << 8) | GET_BYTE(packed, n + 3)
            FROM GENERATE_SERIES(0, LENGTH(packed) - 4, 4) AS n
            OFFSET 0  -- or the bits would be worked out at each use
        ) AS words (bits)
    );
BEGIN
    RETURN TRANSLATE(REPLACE(numbers::TEXT, 'NULL', ''), '{}', '()')::ZEROS;
END $$;

-- An H3 cell has its mode and resolution in the bits from 52 up, and ends with fifteen digits of
-- three bits. Those beyond its resolution are all ones.
CREATE OR REPLACE FUNCTION cell_parent(cell BIGINT, resolution INTEGER) RETURNS BIGINT
LANGUAGE sql IMMUTABLE AS $$
    SELECT (cell & ((1::BIGINT << 52) - 1))
        | ((128 + resolution)::BIGINT << 52)
        | ((1::BIGINT << (45 - 3 * resolution)) - 1)
$$;

CREATE OR REPLACE FUNCTION is_in_area(PUBLISHER, BIGINT) RETURNS BOOLEAN
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN $2 = cell_parent($2, $1.resolution) AND ($1.service_area = '' OR EXISTS (
        SELECT FROM area_cells
        WHERE cell = ANY(ARRAY(SELECT cell_parent($2, r) FROM GENERATE_SERIES(0, $1.resolution) r))
    ));
END $$;

-- A lake may hold products from before their length was limited. One that is too long for an index,
-- or has a NUL, is stored under its hash.
CREATE OR REPLACE FUNCTION product_key(product TEXT) RETURNS TEXT
LANGUAGE sql STABLE AS $$
    SELECT CASE
        WHEN LENGTH(product) > 512 THEN ENCODE(SHA256(CONVERT_TO(product, 'UTF8')), 'hex')
        ELSE product
    END
$$;

-- What a cell without a row gets in a served minute, for a product. Bits are sent after a length.
CREATE OR REPLACE FUNCTION quiet_bytes(SERVED, TEXT) RETURNS BYTEA
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT SUBSTRING(VARBIT_SEND(BIT_OR(mask)) FROM 5) FROM unknown_values
        WHERE side = $1.side AND $1.minute > after_minute AND $1.minute <= through_minute
            AND COALESCE($2 = ANY(products), TRUE)
    );
END $$;

-- A row for each cell, in the order given, and each side of `feature_set`. `request` counts from 1.
CREATE OR REPLACE FUNCTION lookup_packed(cells BIGINT[], products TEXT[])
RETURNS SETOF PACKED_ANSWER
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = "${schema}", pg_temp
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    settings PUBLISHER := (SELECT p FROM publisher AS p);
    declared FEATURE_SET := (SELECT f FROM feature_set AS f);
    asked RECORD;
    stored BYTEA;
    status TEXT;
BEGIN
    IF CARDINALITY(cells) <> CARDINALITY(products) THEN
        RAISE 'The lookup got % cells and % products. Give one product for each cell.',
            CARDINALITY(cells), CARDINALITY(products);
    END IF;
    FOR asked IN
        SELECT
            k.request::INTEGER, sides.side, k.product, k.cell, served,
            TO_TIMESTAMP(60::BIGINT * served.minute) AS window_end,
            -- A side that has only `any` pairs with every product of the other sides.
            CASE
                WHEN EXISTS (
                    SELECT FROM products AS p
                    WHERE (p.side, p.product) = (sides.side, product_key(k.product))
                ) THEN product_key(k.product)
                WHEN EXISTS (SELECT FROM products AS p WHERE p.product = product_key(k.product))
                    AND (
                        SELECT BOOL_AND(p.product = 'any') FROM products AS p
                        WHERE p.side = sides.side
                    )
                THEN 'any'
            END AS stored_product
        FROM UNNEST(cells, products) WITH ORDINALITY AS k (cell, product, request)
        CROSS JOIN UNNEST(declared.sides) WITH ORDINALITY AS sides (side, number)
        LEFT JOIN served USING (side)
        ORDER BY k.request, sides.number
    LOOP
        status := CASE
            WHEN asked.stored_product IS NULL THEN 'unknown'
            WHEN (asked.served).slot IS NULL
                OR asked.window_end < CLOCK_TIMESTAMP() - settings.ttl_seconds * INTERVAL '1 s'
                THEN 'expired'
            WHEN (asked.served).is_silent THEN 'silent'
            WHEN (asked.served).is_stale THEN 'stale'
            ELSE 'ok'
        END;
        stored := NULL;
        IF status IN ('ok', 'stale') THEN
            stored := stored_bytes(asked.served, asked.cell, asked.stored_product);
        END IF;
        IF stored IS NULL AND status <> 'unknown' THEN
            IF is_in_area(settings, asked.cell) IS NOT TRUE THEN
                status := 'unknown';
            ELSIF status = 'ok' AND declared.has_unknown_values THEN
                stored := COALESCE(quiet_bytes(asked.served, asked.stored_product), declared.quiet);
            ELSIF status = 'ok' THEN
                stored := declared.quiet;
            END IF;
        END IF;
        RETURN NEXT (
            asked.request, asked.side, asked.product, asked.cell, status, asked.window_end, stored
        )::PACKED_ANSWER;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION lookup_many(cells BIGINT[], products TEXT[]) RETURNS SETOF ANSWER
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = "${schema}", pg_temp AS $$
DECLARE
    given PACKED_ANSWER;
    numbers ZEROS;
BEGIN
    -- A transaction sees new functions at once, but the rows from before it began.
    IF (SELECT version FROM feature_set) IS DISTINCT FROM '${version}' THEN
        RAISE serialization_failure USING MESSAGE = 'The feature set has changed. Try again.';
    END IF;
    FOR given IN SELECT * FROM lookup_packed(cells, products) LOOP
        IF BTRIM(given.packed, '\x00') = '' THEN
            SELECT * INTO numbers FROM zeros;
        ELSE
            numbers := unpacked(given.packed);
        END IF;
        RETURN QUERY SELECT
            given.request, given.side, given.product, given.cell, given.status, given.window_end,
            (numbers).*;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION lookup(cell BIGINT, product TEXT DEFAULT 'any') RETURNS SETOF ANSWER
LANGUAGE sql STABLE AS $$
    SELECT * FROM "${schema}".lookup_many(ARRAY[cell], ARRAY[product])
$$;

CREATE OR REPLACE FUNCTION resolution() RETURNS INTEGER
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = "${schema}", pg_temp AS $$
    SELECT resolution FROM publisher
$$;
