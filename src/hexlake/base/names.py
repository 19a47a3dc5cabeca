"""What a product or an actor may be called. sql/pipeline/checked_records.sql has the same rule."""

LONGEST_NAME = 512


def is_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and "\0" not in text
