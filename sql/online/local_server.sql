-- The local online store runs this as it starts. It takes from `hexlake_reader` what PostgreSQL
-- gives to every role: temporary objects, the other databases, large objects, and the advisory
-- locks with which it could hold up the publisher.
REVOKE TEMPORARY ON DATABASE online FROM public;

REVOKE ALL ON DATABASE postgres, template1 FROM public;

DO $$
DECLARE
    name REGPROCEDURE;
BEGIN
    FOR name IN
        SELECT oid FROM pg_proc
        WHERE pronamespace = 'pg_catalog'::REGNAMESPACE AND proname ~ '^(lo_|pg_(try_)?advisory_)'
    LOOP
        EXECUTE FORMAT('REVOKE ALL ON FUNCTION %s FROM PUBLIC', name);
    END LOOP;
END $$;
