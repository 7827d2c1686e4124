"""Screens URLs against malicious-URL blocklists.

    screener = urlsieve.Screener("blocklist.sieve")
    if not screener.check(url).passes: ...
"""

import dataclasses
import os
from collections.abc import Iterable, Sequence

from . import _native
from ._native import (
    BloomFilter,
    ClassicFilter,
    Filter,
    RibbonFilter,
    ScalableFilter,
    SlicedFilter,
    __version__,
    canonicalize,
)
from ._results import FeedReport, FilterInfo, Finding, Listing, Remark, Result, Scan, Source, UnreadPart, Verdict

__all__ = [
    "BloomFilter",
    "ClassicFilter",
    "Feed",
    "FeedReport",
    "Filter",
    "FilterInfo",
    "Finding",
    "Listing",
    "Remark",
    "Result",
    "RibbonFilter",
    "ScalableFilter",
    "Scan",
    "Screener",
    "SlicedFilter",
    "Source",
    "UnreadPart",
    "Verdict",
    "__version__",
    "canonicalize",
    "compile",
]

_Path = str | os.PathLike[str]


@dataclasses.dataclass(frozen=True)
class Feed:
    """A file or a folder, and how to read it where its content does not tell."""

    path: _Path
    _: dataclasses.KW_ONLY
    name: str = ""
    format: str = ""
    column: str = ""
    where: Sequence[str] = ()
    encoding: str = ""


_Feeds = _Path | Feed | Iterable[_Path | Feed]


def _feed_files(**by_role: _Feeds) -> list[_native.FeedFile]:
    files = []
    for role, given in by_role.items():
        for each in [given] if isinstance(given, (str, os.PathLike, Feed)) else given:
            feed = each if isinstance(each, Feed) else Feed(each)
            files.append(_native.FeedFile(role=role, **vars(feed)))
    return files


class Screener(_native.Screener):
    """Screens URLs against a database, given by its path or its HTTP(S) URL.

    Any number of threads may share one, and so may the children of a fork.

    `block`, `log`, `allow` and `protect` are lists to lay over the database.
    With a `reload_interval`, in seconds, a thread takes up whatever changes;
    a URL is always followed. The options from `public_keys` on are for a URL.
    """

    def __init__(
        self,
        database: _Path,
        *,
        block: _Feeds = (),
        log: _Feeds = (),
        allow: _Feeds = (),
        protect: _Feeds = (),
        reload_interval: float | None = None,
        keep_trying: bool = False,
        preload: bool = False,
        filter_only: bool = False,
        wrappers: Sequence[str] = (),
        public_keys: Sequence[_Path] = (),
        cache_dir: _Path = "",
        ca_file: _Path = "",
        headers: Sequence[str] = (),
        timeout: float | None = None,
        poll_interval: float | None = None,
    ) -> None:
        super().__init__(
            database,
            _feed_files(trust=block, log=log, allow=allow, protect=protect),
            _native.RemoteOptions(public_keys, cache_dir, ca_file, headers, timeout, poll_interval),
            _native.ScreenerOptions(reload_interval, keep_trying, preload, filter_only, wrappers),
        )


def compile(
    feeds: _Feeds,
    output: _Path,
    *,
    trust: _Feeds = (),
    log: _Feeds = (),
    allow: _Feeds = (),
    protect: _Feeds = (),
    accept_empty: bool = False,
    accept_shrunk: bool = False,
    accept_dropped: bool = False,
    accept_unread: bool = False,
    accept_cut: bool = False,
) -> tuple[FeedReport, ...]:
    """Makes a database as `urlsieve compile` does. After an error, `output` is untouched."""
    files = _feed_files(block=feeds, trust=trust, log=log, allow=allow, protect=protect)
    return _native.compile(files, output, accept_empty, accept_shrunk, accept_dropped, accept_unread, accept_cut)
