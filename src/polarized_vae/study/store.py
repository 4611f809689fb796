"""A study's examples, raters and votes, as kept in its file."""

import json
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count, islice
from pathlib import Path
from typing import Self

from polarized_vae.data.lines import DEFAULT_ENCODING
from polarized_vae.study.database import StorageError, check_file, new_file, transaction
from polarized_vae.study.drawing import draw_examples
from polarized_vae.study.example import Example, TieBreak, Vote
from polarized_vae.support.errors import InputError, require_at_least

MAX_RATERS = 10_000
_TOKEN_BYTES = 16


class Study:
    """An existing study. Refuses a file that is missing, foreign, damaged or of a newer format.

    Raters and votes are read afresh each time, so a server and other commands can share the file.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        check_file(self.path)
        with transaction(self.path) as db:
            settings = db.execute("SELECT * FROM study").fetchone()
            seed, self.pairs, self.identical, self.shuffle_key, self.organiser_token = settings
            self.seed = int(seed)
            self.systems = [name for (name,) in db.execute("SELECT name FROM systems ORDER BY position")]
            outputs: dict[int, dict[str, str]] = defaultdict(dict)
            for number, system, output in db.execute("SELECT * FROM outputs ORDER BY rowid"):
                outputs[number][system] = output
            self.examples = {
                number: Example(number, pair, text, syntax, outputs[number])
                for number, pair, text, syntax in db.execute("SELECT * FROM examples ORDER BY number")
            }

    @classmethod
    def create(
        cls,
        path: str | Path,
        pairs: str | Path,
        systems: Mapping[str, str | Path],
        *,
        raters: int | Sequence[str] = 5,
        examples: int = 100,
        seed: int = 0,
        encoding: str = DEFAULT_ENCODING,
    ) -> Self:
        """A new study, of `examples` drawn from `pairs`. `systems` gives each one's file of outputs.

        Refuses a `path` that exists, and a file of outputs without exactly one line for each pair.
        """
        _check_names("system", systems)
        files = {name: Path(file) for name, file in systems.items()}
        with new_file(Path(path)) as db:
            _add_raters(db, raters)
            draw = draw_examples(Path(pairs), files, examples, seed, encoding)
            keys = secrets.token_bytes(_TOKEN_BYTES), secrets.token_hex(_TOKEN_BYTES)
            db.execute(
                "INSERT INTO study VALUES (?, ?, ?, ?, ?)", (str(seed), draw.pairs, draw.identical, *keys)
            )
            db.executemany("INSERT INTO systems VALUES (?, ?)", enumerate(systems))
            for one in draw.examples:
                db.execute(
                    "INSERT INTO examples VALUES (?, ?, ?, ?)", (one.number, one.pair, one.text, one.syntax)
                )
                outputs = [(one.number, system, output) for system, output in one.outputs.items()]
                db.executemany("INSERT INTO outputs VALUES (?, ?, ?)", outputs)
        return cls(path)

    def current(self) -> Self:
        """This study, or the one that has since been made in its place."""
        with transaction(self.path) as db:
            replaced = self._is_replaced(db)
        return type(self)(self.path) if replaced else self

    def raters(self) -> dict[str, str]:
        """Each rater's token, which is the private part of their link."""
        with self._transaction() as db:
            return dict(db.execute("SELECT name, token FROM raters ORDER BY position"))

    def add_raters(self, raters: int | Sequence[str] = 1) -> dict[str, str]:
        """The tokens of so many new raters, or of new raters with these names. Refuses a name in use."""
        with self._transaction(write=True) as db:
            return _add_raters(db, raters)

    def rater_with(self, token: str) -> str | None:
        with self._transaction() as db:
            found = db.execute("SELECT name FROM raters WHERE token = ?", (token,)).fetchone()
        return found[0] if found else None

    def votes(self, rater: str | None = None) -> list[Vote]:
        """The standing votes of everyone, or of one rater."""
        query = "SELECT * FROM votes WHERE ?1 IS NULL OR rater = ?1 ORDER BY example, question, rater"
        with self._transaction() as db:
            return [Vote(*row) for row in db.execute(query, (rater,))]

    def store_vote(self, rater: str, example: int, question: str, output: str) -> None:
        vote = Vote(rater, example, question, output, datetime.now(UTC).isoformat(timespec="seconds"))
        with self._transaction(write=True) as db:
            db.execute("REPLACE INTO votes VALUES (?, ?, ?, ?, ?)", vote)

    def tie_breaks(self) -> dict[tuple[int, str], TieBreak]:
        """By example and question."""
        with self._transaction() as db:
            return {
                (example, question): TieBreak(output, json.loads(among))
                for example, question, output, among in db.execute("SELECT * FROM tie_breaks")
            }

    def store_tie_break(self, example: int, question: str, tie_break: TieBreak) -> None:
        row = (example, question, tie_break.output, json.dumps(tie_break.among))
        with self._transaction(write=True) as db:
            db.execute("REPLACE INTO tie_breaks VALUES (?, ?, ?, ?)", row)

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """The examples were read once, so they must not meet another study's raters or votes."""
        with transaction(self.path, write=write) as db:
            if self._is_replaced(db):
                raise StorageError(f"{self.path} now holds another study. Open it again.")
            yield db

    def _is_replaced(self, db: sqlite3.Connection) -> bool:
        return db.execute("SELECT organiser_token FROM study").fetchone() != (self.organiser_token,)


def _add_raters(db: sqlite3.Connection, raters: int | Sequence[str]) -> dict[str, str]:
    known = [name for (name,) in db.execute("SELECT name FROM raters")]
    raters = [raters] if isinstance(raters, str) else raters
    wanted = raters if isinstance(raters, int) else len(raters)
    require_at_least(1, "The number of raters", wanted)
    if len(known) + wanted > MAX_RATERS:
        raise InputError(f"A study takes {MAX_RATERS:,} raters at most. Ask for fewer.")
    if isinstance(raters, int):
        taken, numbered = set(known), (f"rater-{number}" for number in count(len(known) + 1))
        raters = list(islice((name for name in numbered if name not in taken), wanted))
    _check_names("rater", [*known, *raters])
    tokens = {name: secrets.token_hex(_TOKEN_BYTES) for name in raters}
    db.executemany("INSERT INTO raters (name, token) VALUES (?, ?)", tokens.items())
    return tokens


def _check_names(kind: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if not name.strip() or not name.isprintable():
            raise InputError(f"{name!r} cannot name a {kind}. Give one line of printable text.")
        if name in seen:
            raise InputError(f"There is already a {kind} named '{name}'. Give each its own name.")
        seen.add(name)
