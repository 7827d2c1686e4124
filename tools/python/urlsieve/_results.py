"""What the package returns. The native module fills these by position."""

from typing import Literal, NamedTuple, NoReturn

Verdict = Literal["clean", "allowed", "flagged", "invalid", "maybe", "blocked"]


def _ambiguous() -> NoReturn:
    raise TypeError("a result is neither true nor false: test its .passes or .verdict")


class Listing(NamedTuple):
    """One feed's statement about one rule. Times are seconds since 1970."""

    rule: str
    feed: str
    action: Literal["block", "log"]
    threat: str | None
    reference: str | None
    first_seen: int | None
    expires: int | None
    stands: bool  # False if it is overridden or held back.


class Result(NamedTuple):
    """The answer for one URL. Let the URL through only if it `passes`."""

    verdict: Verdict
    passes: bool
    rule: str | None
    feeds: tuple[str, ...]
    listings: tuple[Listing, ...]
    reason: str | None  # Why the rule is held back.
    cause: str | None  # Why it is "maybe" or "invalid".

    def __bool__(self) -> NoReturn:
        _ambiguous()


class Finding(NamedTuple):
    """A URL that a scan has found, and that is not clean."""

    url: str
    part: str  # Such as "a.zip > note.txt". Empty for the input itself.
    offset: int
    encoding: str
    result: Result


class UnreadPart(NamedTuple):
    """A part that could not be read whole, and may hold any link."""

    part: str
    cause: str


class Scan(NamedTuple):
    """The answer for a whole input. With any part unread, it does not pass."""

    verdict: Verdict
    passes: bool
    findings: tuple[Finding, ...]
    omitted: int  # Findings past `max_findings`.
    unread: tuple[UnreadPart, ...]

    def __bool__(self) -> NoReturn:
        _ambiguous()


class Source(NamedTuple):
    """How the database, or the lists, have fared."""

    name: str
    made_at: int | None
    stale: bool
    reloads: int
    failures: int
    error: str | None  # Of the last load.


class Remark(NamedTuple):
    """What is to be said of some of a feed's records."""

    reason: str
    records: int
    first_line: int


class FeedReport(NamedTuple):
    name: str
    format: str
    records: int
    rules: int
    skipped: tuple[Remark, ...]
    narrowed: tuple[Remark, ...]
    warnings: tuple[Remark, ...]
    held_back: tuple[str, ...]


class FilterInfo(NamedTuple):
    kind: Literal["classic", "sliced", "scalable", "ribbon"]
    bits: int
    keys: int
    capacity: int
    over_capacity: bool
    hashes: int
    stages: int
    fill: float
    expected_error: float
