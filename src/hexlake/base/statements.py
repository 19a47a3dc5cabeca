"""Splits SQL into statements that know their file and line."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from pygments.lexer import inherit
from pygments.lexers.sql import SqlLexer
from pygments.token import Comment, Name, String, Whitespace

from hexlake.base.errors import HexlakeError

# Trino takes a statement of up to a million characters.
LONGEST_LITERAL = 400_000

_Member = TypeVar("_Member")

# Words that can follow the BEGIN of a Trino routine or a Flink statement set. Before any other
# word, `begin` is a name.
_OPENS_A_BLOCK = {
    "BEGIN",
    "CASE",
    "DECLARE",
    "IF",
    "INSERT",
    "LOOP",
    "REPEAT",
    "RETURN",
    "SET",
    "WHILE",
}

# As in END IF, which closes no BEGIN.
_NAMES_AN_END = {"CASE", "IF", "LOOP", "WHILE"}


_FLINK_SESSION_ONLY = re.compile(
    r"(SET|RESET|USE|(UN)?LOAD MODULE|ADD JAR|CREATE CATALOG|(CREATE|DROP) TEMPORARY"
    r"|CREATE DATABASE DEFAULT_CATALOG)\b"
)
_SKIPPED = {Comment, Comment.Single, Whitespace}


class _Lexer(SqlLexer):
    """With Flink's hints and quoted names, Trino's $$ bodies, and comments that do not nest."""

    tokens = {  # noqa: RUF012
        "root": [
            (r"/\*\+[\s\S]*?\*/|`[^`]*`|\$\$[\s\S]*?\$\$|'[^']*'", String),
            (r"/\*[\s\S]*?\*/", Comment),
            (r"/(?=\*)|\w+", Name),
            inherit,
        ]
    }


@dataclass(frozen=True)
class Statement:
    text: str
    origin: str
    line: int

    #: The first few keywords and names, in upper case.
    opening: str

    @property
    def changes_only_session(self) -> bool:
        """Whether Flink can run it early or in vain, with nothing stored."""
        return bool(_FLINK_SESSION_ONLY.match(self.opening))

    def failure(self, message: str, line: int = 1, details: str = "") -> HexlakeError:
        """An error at the given line of this statement."""
        place = f"{self.origin}:{self.line + line - 1}: " if self.origin else ""
        return HexlakeError(place + message, details)

    def wrapped(self, words: str) -> "Statement":
        """This statement inside another of Flink's, such as EXPLAIN, on the same lines."""
        return replace(self, text=f"{words} {re.sub(r'(?i)^EXECUTE[ ]*', '', self.text)}")


def split(script: str, origin: str = "") -> Iterator[Statement]:
    """Splits at semicolons, except in quotes, in comments, and between BEGIN and END."""
    tokens = [
        (start, start + len(text), text.upper())
        for start, kind, text in _Lexer().get_tokens_unprocessed(script)
        if kind not in _SKIPPED
    ]
    words = [word for _, _, word in tokens]
    first, line, counted_to = 0, 1, 0
    for last in [*_separators(words), len(words)]:
        if first < last:
            start, end = tokens[first][0], tokens[last - 1][1]
            line, counted_to = line + script.count("\n", counted_to, start), start
            yield Statement(script[start:end], origin, line, " ".join(words[first:last][:5]))
        first = last + 1


def without_comments(script: str) -> list[str]:
    """The script's words, texts and signs."""
    return [text for kind, text in _Lexer().get_tokens(script) if kind not in _SKIPPED]


def _separators(words: list[str]) -> Iterator[int]:
    """The places of the semicolons that end a statement."""
    padded, depth = [*words, "", ""], 0
    for at, word in enumerate(words):
        following, after_that = padded[at + 1 : at + 3]
        if word == "BEGIN" and (following in _OPENS_A_BLOCK or after_that == ":"):
            depth += 1
        elif word == ";" and depth == 0:
            yield at
        elif word == ";" and following == "END" and after_that not in _NAMES_AN_END:
            depth -= 1


def json_batches(members: Iterable[_Member]) -> Iterator[list[_Member]]:
    """Lists that each fit into a statement as JSON."""
    batch: list[_Member] = []
    length = 0
    for member in members:
        own = len(json.dumps(member)) + len(", ")
        if batch and length + own > LONGEST_LITERAL:
            yield batch
            batch, length = [], 0
        batch.append(member)
        length += own
    if batch:
        yield batch
