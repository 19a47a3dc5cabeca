"""The summaries of files, which must change no answer."""

from support.city import traffic, use_area
from support.oracle import at


def test_a_file_that_two_commands_have_summarised_counts_once(lake):
    use_area(lake)
    events = traffic(1, at("10:00"), 5, 40)
    lake.run("load", lake.write("events.csv", events), "--side", "demand")
    eager = "import hexlake.lake.summaries as s; s.MOST_ROWS_READ = 0"
    lake.program = [*lake.program[:2], "-c", f"{eager}; from hexlake.cli import main; main()"]
    lake.run("map")
    again = "select table_name, file_key, reverse(minutes) from file_summaries"
    assert lake.scalar(f"insert into file_summaries {again}") >= 2
    assert lake.scalar("select sum(event_count) from event_minutes") == len(events)
    assert lake.query("select distinct is_stale from coverage") == [(False,)]
