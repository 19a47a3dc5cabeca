import pytest

from hexlake.base.statements import split
from hexlake.config.project import Project
from hexlake.config.settings import Settings


def test_semicolons_in_quotes_comments_and_statement_sets_do_not_split():
    script = """-- first; comment
        SELECT ';', "a;", `b;`, 'it''s;' /* ; */ FROM t /*+ OPTIONS('a'=';') */;;

        EXECUTE STATEMENT SET BEGIN
          INSERT INTO a SELECT CASE WHEN x THEN 1 END;
          INSERT INTO b SELECT 2;
        END;
        SELECT 3 -- no semicolon"""
    statements = list(split(script))
    assert [statement.line for statement in statements] == [2, 4, 8]
    assert statements[0].text.endswith("/*+ OPTIONS('a'=';') */")
    assert statements[1].text.endswith("SELECT 2;\n        END")
    assert statements[2].text == "SELECT 3"


@pytest.mark.parametrize(
    "first",
    [
        "WITH FUNCTION f(x int) RETURNS int BEGIN DECLARE y int; RETURN x; END SELECT f(1)",
        """CREATE FUNCTION f(x int) RETURNS int begin
             IF x > 0 THEN BEGIN RETURN CASE x WHEN 1 THEN 2 END; END; END IF;
             top: LOOP LEAVE top; END LOOP;
             WHILE x > 9 DO SET x = 0; END WHILE;
             REPEAT SET x = 1; UNTIL true END REPEAT;
             CASE x WHEN 1 THEN RETURN 1; END CASE;
             RETURN 0;
           end""",
        "WITH FUNCTION f() RETURNS int BEGIN l: LOOP RETURN 1; END LOOP; RETURN 2; END SELECT f()",
        "CREATE FUNCTION f() RETURNS int LANGUAGE PYTHON AS $$\nx = 1; y = '\n$$",
        "SELECT begin, EXPR$0, ARRAY[';'] FROM t",
        "SELECT CASE WHEN true THEN 1 ELSE begin END",
        r"SELECT 'a\', /* /* ; */ 'é;'",
    ],
)
def test_a_statement_stays_whole(first):
    assert [statement.text for statement in split(f"{first};\nSELECT 2;")] == [first, "SELECT 2"]


def test_a_value_stays_text(tmp_path):
    (tmp_path / "hexlake.toml").touch()
    (tmp_path / "a.sql").write_text("SELECT '${name}', '${other}';")
    values = {"name": "'; DROP TABLE t; -- ${other}", "other": 1}
    [statement] = Project(tmp_path, Settings()).statements("a.sql", values)
    assert statement.text == "SELECT '''; DROP TABLE t; -- ${other}', '1'"
