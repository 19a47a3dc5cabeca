-- Makes the types of the lookups fit a feature set. Rows of another must never be unpacked under
-- the new names, so nothing is served until a later run has published a minute.
SELECT PG_ADVISORY_XACT_LOCK('served'::REGCLASS::OID::BIGINT);

DELETE FROM served;

UPDATE publisher SET run = run + 1;

-- Without CASCADE, so that a user's view on a lookup stops this, and is not lost.
DROP FUNCTION IF EXISTS lookup, lookup_many, unpacked;

DROP TABLE IF EXISTS answer, zeros;

-- One row of zeros.
CREATE TABLE zeros (
    ${features.name} REAL DEFAULT 0
);

INSERT INTO zeros DEFAULT VALUES;

-- It has no rows. It is the type that `lookup` and `lookup_many` return.
CREATE TABLE answer (
    request INTEGER,
    side TEXT,
    product TEXT,
    cell BIGINT,
    status TEXT,
    window_end TIMESTAMPTZ,
    LIKE zeros
);
