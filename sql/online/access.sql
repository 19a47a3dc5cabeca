-- Whoever may use the schema may look up, and do nothing else. PostgreSQL lets everyone call a new
-- function, so that is taken back in the transaction that makes them.
REVOKE ALL ON ALL FUNCTIONS IN SCHEMA "${schema}" FROM PUBLIC;

DO $$
DECLARE
    reader TEXT;
BEGIN
    IF TO_REGROLE('hexlake_reader') IS NOT NULL THEN
        GRANT USAGE ON SCHEMA "${schema}" TO hexlake_reader;
    END IF;
    FOR reader IN
        SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::REGROLE::TEXT END
        FROM pg_namespace, ACLEXPLODE(nspacl)
        WHERE nspname = '${schema}' AND privilege_type = 'USAGE'
    LOOP
        EXECUTE 'GRANT EXECUTE ON FUNCTION lookup, lookup_many, lookup_packed, resolution TO '
            || reader;
        EXECUTE 'GRANT SELECT ON feature_set, late_shares, served_minutes TO ' || reader;
    END LOOP;
END $$;

-- A lookup runs with the rights of its function's owner. In place of a superuser, that is a role
-- which cannot log in, and can only read this schema's tables.
DO $$
BEGIN
    IF (SELECT rolsuper FROM pg_roles WHERE rolname = CURRENT_USER) THEN
        -- The publishers of two schemas may start at once.
        PERFORM PG_ADVISORY_XACT_LOCK(HASHTEXT('hexlake_lookup'));
        IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'hexlake_lookup') THEN
            CREATE ROLE hexlake_lookup NOLOGIN;
        END IF;
        GRANT USAGE ON SCHEMA "${schema}" TO hexlake_lookup;
        GRANT SELECT ON ALL TABLES IN SCHEMA "${schema}" TO hexlake_lookup;
        ALTER FUNCTION lookup_packed OWNER TO hexlake_lookup;
        ALTER FUNCTION lookup_many OWNER TO hexlake_lookup;
        ALTER FUNCTION resolution OWNER TO hexlake_lookup;
        GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA "${schema}" TO hexlake_lookup;
    END IF;
END $$;
