from hexlake.engines.statements import read_statements, split
from hexlake.project import Project
from hexlake.settings import Settings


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


def test_a_value_stays_text(tmp_path):
    (tmp_path / "hexlake.toml").touch()
    (tmp_path / "a.sql").write_text("SELECT '${name}', '${other}';")
    values = {"name": "'; DROP TABLE t; -- ${other}", "other": 1}
    [statement] = read_statements(Project(tmp_path, Settings()), "a.sql", values)
    assert statement.text == "SELECT '''; DROP TABLE t; -- ${other}', '1'"
