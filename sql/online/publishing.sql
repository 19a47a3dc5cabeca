-- Flink's JDBC sink does not say when a minute is whole. So blocks.sql counts what arrives, and
-- the store serves a minute once it has as many rows as the lake's log says.

-- Over a minute's windows, the largest share of the stored events that are late and that its rows
-- lack. The second argument says whether the rows hold those that a rebuild took in.
CREATE OR REPLACE FUNCTION late_share(MINUTES, BOOLEAN) RETURNS FLOAT8
LANGUAGE sql STABLE SET search_path = "${schema}", pg_temp AS $$
    SELECT MAX(share) FROM (
        SELECT SUM(late_count - refilled_count * $2::INTEGER)::FLOAT8 / SUM(event_count)
        FROM publisher
        CROSS JOIN UNNEST(windows) AS length
        JOIN event_minutes AS e
            ON (e.run, e.side) = ($1.run, $1.side)
            AND e.minute <= $1.minute AND e.minute > $1.minute - length
        GROUP BY length
    ) AS by_window (share)
$$;

-- Runs as a transaction commits, one at a time, so the last to commit sees what all others wrote.
CREATE OR REPLACE FUNCTION serve_newest() RETURNS TRIGGER
LANGUAGE plpgsql SET search_path = "${schema}", pg_temp AS $$
BEGIN
    PERFORM pg_advisory_xact_lock('served'::REGCLASS::OID::BIGINT);
    INSERT INTO served
    SELECT
        m.side, m.minute, m.run, m.slot,
        COALESCE(late.share > late_tolerance, TRUE),
        COALESCE(seen.newest <= m.minute - publisher.silent_minutes, TRUE),
        late.share
    FROM minutes AS m
    JOIN publisher USING (run)
    CROSS JOIN feature_set
    CROSS JOIN LATERAL (
        SELECT
            COALESCE(SUM(e.digest) FILTER (WHERE is_within), 0) AS digest,
            COALESCE(SUM(e.late_digest) FILTER (WHERE is_within), 0) AS late_digest,
            COALESCE(SUM(e.refilled_digest) FILTER (WHERE is_within), 0) AS refilled_digest,
            MAX(e.minute) AS newest
        FROM event_minutes AS e, LATERAL (SELECT e.minute > m.minute - longest_window) AS w (is_within)
        WHERE (e.run, e.side) = (m.run, m.side) AND e.minute <= m.minute
            AND e.minute > m.minute - GREATEST(longest_window, publisher.silent_minutes)
    ) AS seen
    -- NULL unless the rows were made from all stored events, or from all but the late ones.
    CROSS JOIN LATERAL (
        SELECT CASE
            WHEN m.is_stale THEN NULL
            WHEN m.digest = seen.digest THEN 0
            WHEN m.digest = seen.digest - seen.late_digest THEN late_share(m, FALSE)
            WHEN m.digest = seen.digest - seen.late_digest + seen.refilled_digest
                THEN late_share(m, TRUE)
        END
        OFFSET 0  -- or it would be worked out at each use
    ) AS late (share)
    WHERE
        m.side = new.side
        AND m.minute >= COALESCE((SELECT minute FROM served WHERE side = new.side), 0)
        AND m.row_count = (
            SELECT COALESCE(SUM(a.row_count), 0) FROM arrivals AS a
            WHERE (a.run, a.side, a.minute) = (m.run, m.side, m.minute)
        )
        -- Events add to a digest, so a lower one means that some are on their way, or were removed.
        AND (
            late.share IS NOT NULL
            OR seen.digest - seen.late_digest > m.digest
            OR seen.digest >= m.awaited_digest
            OR (m.run, m.minute) IN (SELECT run, minute FROM served WHERE side = new.side)
            OR m.logged_at < NOW() - INTERVAL '30 s'
        )
    ORDER BY m.minute DESC
    LIMIT 1
    ON CONFLICT (side) DO UPDATE
    SET (minute, run, slot, is_stale, is_silent, late_share) = (
        excluded.minute, excluded.run, excluded.slot,
        excluded.is_stale, excluded.is_silent, excluded.late_share
    )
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
