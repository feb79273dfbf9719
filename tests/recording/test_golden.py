import json
import shutil

import pytest

from core import Recording
from core.recording.database import FORMAT_VERSION
from core.recording.exports import export_data
from tests.recording.golden import DATA, digests


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("kind", ["play", "training"])
def test_files_of_every_version_read_as_they_were_recorded(kind, version, tmp_path):
    file = DATA / f"{kind}-{version}.neatbench"
    expected = json.loads(file.with_suffix(".json").read_text())
    with Recording(shutil.copy(file, tmp_path)) as recording:
        assert recording.format_version == version
        found = digests(recording.setup, list(recording), recording.series(), recording.edits())
        assert {name: found.get(name) for name in expected} == expected
        export_data(recording, table := tmp_path / "a.csv")
        rows = recording.generations if kind == "training" else recording.ticks
    assert len(table.read_text().splitlines()) == 1 + rows > 3
