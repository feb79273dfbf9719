"""Small pieces of the text that users read."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def printable(text: str, filler: str) -> str:
    """With `filler` for each control character, which steers a terminal and breaks XML."""
    return "".join(letter if letter.isprintable() else filler for letter in text)


def csv_text(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def shortened(name: str, most: int = 44) -> str:
    """Printable, and without its middle if it is long."""
    name = printable(name, " ")
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-most // 2 :]}"
