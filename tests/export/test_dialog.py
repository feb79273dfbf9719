import json
import shutil
from pathlib import Path

import psutil
import pytest
from PIL import Image

from assets import SAMPLES
from core.execution.agent_file import find_agent
from core.outputs import writing
from workbench.export.dialog import ExportDialog


@pytest.fixture
def dialog(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(ExportDialog, "folder", tmp_path)

    def make(recording, **options):
        made = ExportDialog(recording.path, **options)
        qtbot.addWidget(made)
        made.show()
        return made

    return make


def export(qtbot, dialog):
    with qtbot.waitSignal(dialog.job.ended, timeout=120_000):
        dialog.export_button.click()
    return dialog.status.text()


def formats(dialog):
    return [dialog.form.format.itemData(k) for k in range(dialog.form.format.count())]


def test_it_offers_only_what_a_recording_has(dialog, play, search, training):
    common = [".mp4", ".gif", ".png", ".svg", ".pdf", ".csv"]
    genomes = [".json", ".graphml", ".dot", ".py"]
    assert formats(dialog(play)) == [*common, *genomes, ".txt"]
    assert formats(dialog(search)) == [*common, ".txt"]
    assert formats(dialog(training)) == [*common, *genomes]


def test_it_starts_from_what_the_window_shows(dialog, play):
    window = dialog(play, index=9, panel="genome", genome=21, overlays={"unused": True})
    form = window.form
    options = form.options()
    assert (form.suffix, options["panels"], options["index"]) == (".png", ["genome"], 9)
    assert options["genome"] == 21 and "unused" in options["show"]
    assert form.at.isVisible() and not form.fps.isVisible()
    form.at.setValue(5)
    assert form.options()["index"] == play.at_tick(5)


def test_a_video_is_written_with_progress(dialog, play, qtbot, tmp_path):
    window, steps, saved = dialog(play), [], []
    window.path.clear()
    qtbot.keyClicks(window.path, str(tmp_path / "clip.gif"))
    window.form.first.setValue(2)
    window.form.last.setValue(5)
    window.form.size_box.setEditText("400x300")
    window.bar.valueChanged.connect(steps.append)
    window.exported.connect(saved.append)
    assert export(qtbot, window) == f"Saved {tmp_path / 'clip.gif'}."
    with Image.open(*saved) as image:
        assert (image.size, image.n_frames) == ((400, 300), 4)
    assert {250, 500, 750} <= set(steps)


def test_data_is_exported_and_replaces_a_file_only_when_told(dialog, play, qtbot, tmp_path):
    early = int(play[2].population.genomes.heads["id"][4])
    window, out = dialog(play, genome=early), tmp_path / "starfall.json"
    out.write_text("old")
    window.form.choose_format(".json")
    window.export_button.click()
    assert window.export_button.text() == "Replace" and not window.job.running
    export(qtbot, window)
    assert str(early) in json.dumps(json.loads(out.read_text())["metadata"])
    window.form.choose_format(".csv")
    window.form.last.setValue(3)
    export(qtbot, window)
    assert len(out.with_suffix(".csv").read_text().splitlines()) == 1 + 4


@pytest.mark.parametrize("way", ["cancel", "close"])
def test_stopping_leaves_no_file_and_no_process(dialog, play, qtbot, tmp_path, way):
    window = dialog(play)
    window.form.choose_panels(window.form.panels)
    window.form.each_generation.setChecked(True)
    with qtbot.waitSignal(window.job.progressed, timeout=120_000, check_params_cb=bool):
        window.export_button.click()
    assert len(list(tmp_path.iterdir())) == 1
    with qtbot.waitSignal(window.job.ended, timeout=30_000):
        (window.close_button.click if way == "cancel" else window.close)()
    assert not list(tmp_path.iterdir()) and not window.job.running
    assert window.status.text().startswith("Cancelled") and window.isVisible() == (way == "cancel")


def test_a_killed_export_leaves_no_draft(dialog, play, qtbot, tmp_path):
    window, before = dialog(play), set(psutil.Process().children())
    window.form.each_generation.setChecked(True)
    with qtbot.waitSignal(window.job.progressed, timeout=120_000, check_params_cb=bool):
        window.export_button.click()
    (draft,), (child,) = tmp_path.iterdir(), set(psutil.Process().children()) - before
    with qtbot.waitSignal(window.job.ended, timeout=30_000):
        child.kill()
    assert not draft.exists() and window.status.text().startswith("The export failed")
    draft.touch()  # as if the window had been killed with it
    with writing(window.path.text()):
        pass
    assert list(tmp_path.iterdir()) == [Path(window.path.text())]


def test_mistakes_are_explained_in_the_dialog(dialog, play, qtbot, tmp_path):
    window = dialog(play)
    window.form.size_box.setEditText("5x5")
    window.export_button.click()
    assert "from 200" in window.status.text()
    window.form.size_box.setEditText("")
    window.path.setText(str(play.path))
    window.export_button.click()
    assert "is for recordings" in window.status.text()
    (tmp_path / "file").touch()
    window.path.setText(str(tmp_path / "file" / "clip.mp4"))
    window.export_button.click()
    assert window.status.text().startswith("Cannot write") and not window.job.running


def test_it_says_what_work_would_be_lost_and_spares_a_recording(dialog, play, tmp_path):
    window, out = dialog(play), tmp_path / "starfall.json"
    window.form.choose_format(".json")
    shutil.copyfile(SAMPLES / "sample-play.neatbench", out)
    for _ in range(2):
        window.export_button.click()
        assert "is a recording" in window.status.text() and not window.job.running
    shutil.copyfile(find_agent("xor"), out)
    window.export_button.click()
    assert "a trained agent, and would be lost" in window.status.text() and not window.job.running
