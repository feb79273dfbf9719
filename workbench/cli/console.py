"""Standard output that takes any character, whatever its encoding."""

import codecs
import io
import sys

_PLAIN = str.maketrans("−–‘’“”×", "--''\"\"x")


def tolerate_any_character() -> None:
    """Redirected output is cp1252 on Windows, which lacks even the minus sign."""
    codecs.register_error("neatbench", _substitute)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="neatbench")


def _substitute(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN)
    return text.encode("ascii", "backslashreplace").decode(), error.end
