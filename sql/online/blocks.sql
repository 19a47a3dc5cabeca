-- A row of `features` is a block: its `cell`, and larger ones that differ from it only in the last
-- six bits that their resolution uses. Those bits are a cell's place. `members` has a bit for each
-- place, and `packed` the values of one cell after another. Without `members`, it is one cell.
--
-- This stands apart from the other files, because a project may have older copies of those.

CREATE OR REPLACE FUNCTION cell_count(members BIGINT) RETURNS INTEGER
LANGUAGE sql IMMUTABLE AS $$
    SELECT BIT_COUNT(COALESCE(members, 1)::BIT(64))::INTEGER
$$;

CREATE OR REPLACE FUNCTION unused_bits(cell BIGINT) RETURNS INTEGER
LANGUAGE sql IMMUTABLE AS $$
    SELECT 45 - 3 * (cell >> 52 & 15)::INTEGER
$$;

CREATE OR REPLACE FUNCTION cell_bytes(packed BYTEA, members BIGINT, place INTEGER) RETURNS BYTEA
LANGUAGE sql IMMUTABLE AS $$
    SELECT SUBSTRING(
        packed
        FROM 1 + LENGTH(packed) / cell_count(members)
            * cell_count(COALESCE(members, 0) & ~(-1::BIGINT << place))
        FOR LENGTH(packed) / cell_count(members)
    )
$$;

-- An upsert that Flink repeats after a failure updates its row, and is not counted again.
CREATE OR REPLACE FUNCTION count_arrivals() RETURNS TRIGGER
LANGUAGE plpgsql SET search_path = "${schema}", pg_temp AS $$
BEGIN
    INSERT INTO arrivals
    SELECT run, side, minute, pg_backend_pid(), slot, SUM(cell_count(members))
    FROM inserted
    GROUP BY run, side, minute, slot
    ON CONFLICT (run, side, minute, backend)
    DO UPDATE SET row_count = arrivals.row_count + excluded.row_count;
    RETURN NULL;
END $$;

-- Only once, because these wait for a running publisher. Uncompressed, a lookup reads only the part
-- of a block that it needs. A slot is not vacuumed, as it is soon truncated.
DO $$
DECLARE
    slot REGCLASS;
BEGIN
    PERFORM FROM pg_attribute WHERE attrelid = 'features'::REGCLASS AND attname = 'members';
    IF NOT FOUND THEN
        ALTER TABLE features ADD members BIGINT, ALTER packed SET STORAGE EXTERNAL;
        FOR slot IN SELECT inhrelid FROM pg_inherits WHERE inhparent = 'features'::REGCLASS LOOP
            EXECUTE FORMAT('ALTER TABLE %s SET (autovacuum_enabled = FALSE)', slot);
        END LOOP;
        CREATE OR REPLACE TRIGGER count_arrivals AFTER INSERT ON features
        REFERENCING NEW TABLE AS inserted
        FOR EACH STATEMENT EXECUTE FUNCTION count_arrivals();
    END IF;
END $$;

-- A statement for each slot, because a cached plan on `features` would lock all eight. The result
-- is NULL where the cell has no row.
CREATE OR REPLACE FUNCTION stored_bytes(SERVED, BIGINT, TEXT) RETURNS BYTEA
LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
DECLARE
    unused INTEGER := unused_bits($2);
    place INTEGER := $2 >> unused & 63;
    lowest BIGINT := $2 & ~(63::BIGINT << unused);
    block BYTEA;
    held BIGINT;
BEGIN
    -- The unused bits of a cell are all ones.
    CASE (CASE WHEN ~$2 & ~(-1::BIGINT << unused) = 0 THEN $1.slot END)
        WHEN 0 THEN SELECT packed, members INTO block, held FROM features_0
            WHERE (minute, run, side, product) = ($1.minute, $1.run, $1.side, $3)
                AND cell BETWEEN lowest AND $2 AND (cell = $2 OR members >> place & 1 = 1);
        WHEN 1 THEN SELECT packed, members INTO block, held FROM features_1
            WHERE (minute, run, side, product) = ($1.minute, $1.run, $1.side, $3)
                AND cell BETWEEN lowest AND $2 AND (cell = $2 OR members >> place & 1 = 1);
        WHEN 2 THEN SELECT packed, members INTO block, held FROM features_2
            WHERE (minute, run, side, product) = ($1.minute, $1.run, $1.side, $3)
                AND cell BETWEEN lowest AND $2 AND (cell = $2 OR members >> place & 1 = 1);
        WHEN 3 THEN SELECT packed, members INTO block, held FROM features_3
            WHERE (minute, run, side, product) = ($1.minute, $1.run, $1.side, $3)
                AND cell BETWEEN lowest AND $2 AND (cell = $2 OR members >> place & 1 = 1);
        WHEN 4 THEN SELECT packed, members INTO block, held FROM features_4
            WHERE (minute, run, side, product) = ($1.minute, $1.run, $1.side, $3)
                AND cell BETWEEN lowest AND $2 AND (cell = $2 OR members >> place & 1 = 1);
        WHEN 5 THEN SELECT packed, members INTO block, held FROM features_5
            WHERE (minute, run, side, product) = ($1.minute, $1.run, $1.side, $3)
                AND cell BETWEEN lowest AND $2 AND (cell = $2 OR members >> place & 1 = 1);
        WHEN 6 THEN SELECT packed, members INTO block, held FROM features_6
            WHERE (minute, run, side, product) = ($1.minute, $1.run, $1.side, $3)
                AND cell BETWEEN lowest AND $2 AND (cell = $2 OR members >> place & 1 = 1);
        WHEN 7 THEN SELECT packed, members INTO block, held FROM features_7
            WHERE (minute, run, side, product) = ($1.minute, $1.run, $1.side, $3)
                AND cell BETWEEN lowest AND $2 AND (cell = $2 OR members >> place & 1 = 1);
        ELSE NULL;
    END CASE;
    RETURN cell_bytes(block, held, place);
END $$;
