import re
from pathlib import Path

from core.recording.layout import MOMENTS, SETUP

DOCS = Path(__file__).parents[2] / "docs"


def test_the_example_runs(tmp_path, monkeypatch, capsys):
    (code,) = re.findall(r"```python\n(.*?)```", (DOCS / "recordings.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert "settings={'rhneat.add_node': (0.3, 0.9)}" in capsys.readouterr().out


def test_every_column_is_described():
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*)", (DOCS / "recording-format.md").read_text(), re.M))
    for name, table in (MOMENTS | SETUP).items():
        assert [column for column in table.columns if f"`{column}`" not in rows[name]] == []
