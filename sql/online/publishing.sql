-- Flink's JDBC sink does not say when a minute is whole. So the store counts what arrives, and
-- serves a minute once it has as many rows as the lake's log says.

-- An upsert that Flink repeats after a failure updates its row, and is not counted again.
CREATE OR REPLACE FUNCTION count_arrivals() RETURNS TRIGGER
LANGUAGE plpgsql SET search_path = "${schema}", pg_temp AS $$
BEGIN
    INSERT INTO arrivals
    SELECT run, side, minute, pg_backend_pid(), slot, COUNT(*)
    FROM inserted
    GROUP BY run, side, minute, slot
    ON CONFLICT (run, side, minute, backend)
    DO UPDATE SET row_count = arrivals.row_count + excluded.row_count;
    RETURN NULL;
END $$;

-- Runs as a transaction commits, one at a time, so the last to commit sees what all others wrote.
CREATE OR REPLACE FUNCTION serve_newest() RETURNS TRIGGER
LANGUAGE plpgsql SET search_path = "${schema}", pg_temp AS $$
BEGIN
    PERFORM pg_advisory_xact_lock('served'::REGCLASS::OID::BIGINT);
    INSERT INTO served
    SELECT
        m.side, m.minute, m.run, m.slot,
        m.is_stale OR seen.digest <> m.digest,
        COALESCE(seen.newest <= m.minute - publisher.silent_minutes, TRUE)
    FROM minutes AS m
    JOIN publisher USING (run)
    CROSS JOIN feature_set
    CROSS JOIN LATERAL (
        SELECT
            COALESCE(SUM(e.digest) FILTER (WHERE e.minute > m.minute - longest_window), 0) AS digest,
            MAX(e.minute) AS newest
        FROM event_minutes AS e
        WHERE (e.run, e.side) = (m.run, m.side) AND e.minute <= m.minute
            AND e.minute > m.minute - GREATEST(longest_window, publisher.silent_minutes)
    ) AS seen
    WHERE
        m.side = new.side
        AND m.minute >= COALESCE((SELECT minute FROM served WHERE side = new.side), 0)
        AND m.row_count = (
            SELECT COALESCE(SUM(a.row_count), 0) FROM arrivals AS a
            WHERE (a.run, a.side, a.minute) = (m.run, m.side, m.minute)
        )
        -- Events add to a digest, so a lower one means that some are on their way, or were removed.
        AND (seen.digest >= m.digest OR m.logged_at < NOW() - INTERVAL '30 s')
    ORDER BY m.minute DESC
    LIMIT 1
    ON CONFLICT (side) DO UPDATE
    SET (minute, run, slot, is_stale, is_silent)
        = (excluded.minute, excluded.run, excluded.slot, excluded.is_stale, excluded.is_silent)
    WHERE served IS DISTINCT FROM excluded;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION note_product() RETURNS TRIGGER
LANGUAGE plpgsql SET search_path = "${schema}", pg_temp AS $$
BEGIN
    INSERT INTO products VALUES (new.side, new.product) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

-- It waits for no reader: a slot that is in use is left for the next minute.
CREATE OR REPLACE FUNCTION remove_expired() RETURNS TRIGGER
LANGUAGE plpgsql SET search_path = "${schema}", pg_temp AS $$
DECLARE
    -- With half a minute to spare, for a lookup that has just found its minute unexpired.
    oldest NUMERIC := (EXTRACT(EPOCH FROM NOW()) - (SELECT ttl_seconds FROM publisher) - 30) / 60;
    reach INTEGER := (SELECT GREATEST(longest_window, silent_minutes) FROM feature_set, publisher);
    due INTEGER;
BEGIN
    PERFORM pg_advisory_xact_lock('served'::REGCLASS::OID::BIGINT);
    FOR due IN SELECT slot FROM arrivals GROUP BY slot HAVING MAX(minute) < oldest LOOP
        BEGIN
            EXECUTE FORMAT('LOCK features_%s NOWAIT', due);
            EXECUTE FORMAT('TRUNCATE features_%s', due);
            DELETE FROM arrivals WHERE slot = due;
            UPDATE served SET slot = NULL WHERE slot = due AND minute < oldest;
        EXCEPTION WHEN lock_not_available THEN
            NULL;
        END;
    END LOOP;
    DELETE FROM minutes WHERE minute < oldest;
    DELETE FROM event_minutes WHERE ctid IN (
        SELECT ctid FROM event_minutes WHERE minute < oldest - reach FOR UPDATE SKIP LOCKED
    );
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_arrivals AFTER INSERT ON features
REFERENCING NEW TABLE AS inserted
FOR EACH STATEMENT EXECUTE FUNCTION count_arrivals();

CREATE OR REPLACE TRIGGER note_product AFTER INSERT ON event_minutes
FOR EACH ROW EXECUTE FUNCTION note_product();

CREATE OR REPLACE TRIGGER remove_expired AFTER INSERT ON minutes
FOR EACH STATEMENT EXECUTE FUNCTION remove_expired();

DROP TRIGGER IF EXISTS serve_newest ON arrivals;
CREATE CONSTRAINT TRIGGER serve_newest AFTER INSERT OR UPDATE ON arrivals
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION serve_newest();

DROP TRIGGER IF EXISTS serve_newest ON minutes;
CREATE CONSTRAINT TRIGGER serve_newest AFTER INSERT OR UPDATE ON minutes
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION serve_newest();

DROP TRIGGER IF EXISTS serve_newest ON event_minutes;
CREATE CONSTRAINT TRIGGER serve_newest AFTER INSERT OR UPDATE ON event_minutes
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION serve_newest();
