"""Tell the files that a study wrote, and nobody has edited since, from the user's own."""

import csv
import hashlib
import re
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cache
from pathlib import Path

from core.outputs import check_output
from core.studies.store import FILE_NAME, Store

_COMMENTS = {".tex": "% {}", ".html": "<!-- {} -->", ".svg": "<!-- {} -->", ".toml": "# {}"}
_MOST_BYTES = 500_000_000
_PLAYS = re.compile(
    "variant,agent,game,level,repeat,seed,((win,score,reported_score|score),ticks,model_calls"
    "|score,generations,steps,random_score,constant_score|generation,steps,score)"
    r"(,\w+\.\w+)*(,note)?"
)
_SUMMARY = re.compile(
    r"variant(,game|(,\w+\.\w+)+),plays,wins,win_percent,win_percent_low,win_percent_high,mean_score,"
    "mean_score_low,mean_score_high,best_scores,published_win_percent,published_mean_score"
    "(,steps)?(,note)?"
)
# Reports that go with results of format 1 have no checksum, and are told by their form.
_UNSEALED = {
    ".tex": re.compile(
        r"% Needs \\usepackage\{booktabs\}\. Brackets hold 95% intervals\.\n"
        r"\\begin\{tabular\}\{llr+\}\n\\toprule\n"
        r"Game & Variant & Plays & (Win rate \(\\%\) & )?Mean score \\\\\n"
        r"(\\midrule\n|.* & \d+( & (--|\$[-\d.]+(\\;\[[-\d., ]+\])?\$))+ \\\\\n)+"
        r"\\bottomrule\n\\end\{tabular\}\n"
    ),
    ".html": re.compile(
        r"\s*<!doctype html>\n.*\nMade by neatbench\.\n</p>\n</body>\n</html>\n?", re.DOTALL
    ),
    ".svg": re.compile(
        '<svg xmlns="http://www.w3.org/2000/svg" role="img" '
        'font-family="Helvetica, Arial, sans-serif" font-size="12" .*</svg>'
    ),
}


def sealed(text: str, suffix: str) -> str:
    """With a last line that shows whether the rest is still as a study wrote it."""
    text = re.sub(r"\r\n?", "\n", text).removesuffix("\n") + "\n"
    checksum = hashlib.sha256(text.encode()).hexdigest()[:16]
    return text + _COMMENTS[suffix].format(f"Written by a neatbench study: {checksum}") + "\n"


def sealed_pdf(data: bytes) -> bytes:
    """Likewise. Readers pass over a comment at the end."""
    return (
        data + f"% Written by a neatbench study: {hashlib.sha256(data).hexdigest()[:16]}\n".encode()
    )


def users_files(files: Iterable[Path], results: Path) -> list[Path]:
    """Those of these files that hold something other than a study's output.

    Args:
        files: What a study is about to write.
        results: The folder of the store, which knows the agents that studies have trained.

    Raises:
        NeatbenchError: One cannot be written, or is a recording.
    """

    @cache
    def agents() -> set[int]:
        if not (results / FILE_NAME).is_file():
            return set()
        with closing(Store(results)) as store:
            return set(map(hash, store.agents()))

    theirs = []

    def note(file: Path) -> bool:
        if not _is_studys(file, lambda text: hash(text) in agents()):
            theirs.append(file)
        return True

    for file in files:
        check_output(file, may_replace=note)
    return theirs


def _is_studys(file: Path, is_stored_agent: Callable[[str], bool]) -> bool:
    if file.stat().st_size > _MOST_BYTES:
        return False
    if file.suffix == ".pdf":
        data = file.read_bytes()
        return data == sealed_pdf(data[: data.rfind(b"% Written")])
    try:
        text = file.read_text("utf-8")
        if file.suffix == ".csv":
            head, *lines = text.splitlines(keepends=True)
            is_known = any(form.fullmatch(head.rstrip("\n")) for form in (_PLAYS, _SUMMARY))
            return is_known and all(len(row) == head.count(",") + 1 for row in csv.reader(lines))
    except (UnicodeDecodeError, csv.Error):
        return False
    if file.suffix not in _COMMENTS:
        return is_stored_agent(text)
    body = text.removesuffix("\n").rpartition("\n")[0]
    is_earlier = file.suffix in _UNSEALED and _UNSEALED[file.suffix].fullmatch(text)
    return text == sealed(body + "\n", file.suffix) or bool(is_earlier)
