import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from core.errors import NeatbenchError
from workbench.export.board import KINDS
from workbench.export.choices import OVERLAYS, PANELS, find_genome
from workbench.export.media import export_media

pytestmark = pytest.mark.usefixtures("qapp")
SMALL = (320, 240)


def frames(path):
    if path.suffix == ".mp4":
        with av.open(str(path)) as video:
            # PyAV 15 heeds the file's colour space only when it is asked to change the range.
            as_tagged = {"format": "rgb24", "dst_color_range": "JPEG"}
            return [each.to_ndarray(**as_tagged).astype(int) for each in video.decode(video=0)]
    with Image.open(path) as image:
        return [np.array(each.convert("RGB"), int) for each in ImageSequence.Iterator(image)]


def words(svg):
    return [each.text for each in ElementTree.parse(svg).findall(".//{*}text")]


def test_every_panel_and_overlay_can_be_asked_for():
    assert set(KINDS) == set(PANELS)
    switches = {name for kind in KINDS.values() for name in kind.defaults}
    assert switches | {"log", "steps", "seeds"} == set(OVERLAYS)


@pytest.mark.parametrize(("name", "error"), [("game.mp4", 2.5), ("game.gif", 0.5)])
def test_a_video_has_a_true_frame_for_each_tick(play, tmp_path, name, error):
    done = []
    export_media(play, tmp_path / name, first=3, last=8, size=SMALL, progress=done.append)
    export_media(play, tmp_path / "8.png", panels=["game"], last=8, size=SMALL, theme="dark")
    video, [still] = frames(tmp_path / name), frames(tmp_path / "8.png")
    errors = [np.abs(frame - still).mean() for frame in video]
    assert len(video) == 6 and np.argmin(errors) == 5 and errors[5] < error
    assert done == sorted(done) and (done[0], done[-1]) == (0, 1)


def test_a_dashboard_video_can_show_each_generation_at_an_odd_size(play, tmp_path):
    out = tmp_path / "all.mp4"
    export_media(
        play, out, panels=["Dashboard"], last=1, each_generation=True, size="641 x 361", fps=4
    )
    assert [frame.shape for frame in frames(out)] == [(362, 642, 3)] * 8
    with av.open(str(out)) as video:
        assert video.duration / av.time_base == pytest.approx(2)


def test_training_is_filmed_by_episode_or_by_generation(training, tmp_path):
    export_media(training, tmp_path / "a.mp4", size=SMALL, fps=1)
    export_media(training, tmp_path / "b.mp4", size=SMALL, each_generation=True)
    assert len(frames(tmp_path / "a.mp4")) == len(training[-1].episode)
    assert len(frames(tmp_path / "b.mp4")) == 6


def test_overlays_can_be_hidden(play, tmp_path):
    for name, hide in (("with.svg", []), ("without.svg", ["Rollouts, chosen"])):
        export_media(play, tmp_path / name, panels=["game"], hide=hide)
    assert "chosen" in words(tmp_path / "with.svg")
    assert not {"chosen", "rollouts by species"} & set(words(tmp_path / "without.svg"))


def test_a_chart_is_white_and_one_column_wide(play, tmp_path):
    export_media(play, tmp_path / "chart.PNG")
    with Image.open(tmp_path / "chart.PNG") as image:
        assert image.width / image.info["dpi"][0] == pytest.approx(3.5, abs=0.01)
        assert image.width == 2100 and image.getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("panel", ["genome", "species", "fitness", "evolution"])
def test_an_svg_is_vectors_and_text_at_print_size(play, tmp_path, panel):
    export_media(play, tmp_path / "out.svg", panels=[panel])
    root = ElementTree.parse(tmp_path / "out.svg").getroot()
    assert float(root.get("width").removesuffix("mm")) == pytest.approx(88.9, abs=0.5)
    assert root.find(".//{*}image") is None
    assert ("Champion" if panel == "genome" else "generation") in words(tmp_path / "out.svg")


def test_an_svgs_legend_is_not_clipped_away(play, tmp_path):
    export_media(play, tmp_path / "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    areas = {
        clip.get("id"): clip.find("{*}path").get("d") for clip in root.findall(".//{*}clipPath")
    }
    for group in root.findall(".//{*}g[@clip-path]"):
        if "best" in group.itertext():
            corners = re.findall(r"(-?[\d.]+),(-?[\d.]+)", areas[group.get("clip-path")[5:-1]])
            assert np.array(corners, float).min(axis=0).max() <= 0
            return
    pytest.fail("the legend is missing")


def test_a_pdf_is_one_page_of_vectors_at_print_size(play, tmp_path):
    export_media(play, tmp_path / "out.pdf")
    data = (tmp_path / "out.pdf").read_bytes()
    assert data.count(b"/MediaBox [0 0 252.") == data.count(b"/MediaBox") == 1  # 3.5 inches
    assert b"/FontFile" in data and b"/Subtype /Image" not in data


def test_any_genome_of_the_recording_can_be_drawn(play, tmp_path):
    for generation in (0, 7, 35):
        for wanted in play[play.at_generation(generation)].population.genomes.heads["id"].tolist():
            assert wanted in play[find_genome(play, wanted)].population.genomes.heads["id"]
    export_media(play, tmp_path / "one.svg", genome=wanted, last=0)
    assert any(f"#{wanted}" in text for text in words(tmp_path / "one.svg"))


def test_two_runs_are_overlaid_and_empty_panels_left_out(play, search, tmp_path):
    export_media(search, tmp_path / "both.svg", panels=["dashboard"], other=play)
    text = "|".join(words(tmp_path / "both.svg"))
    assert "Rollouts" in text and "step size" not in text
    assert "appear" not in text and "take turns" not in text  # the hints of other methods' panels
    assert search.name in text and play.name in text


def test_any_number_of_runs_are_compared_with_their_metrics(neatbench, seeds, training, tmp_path):
    first, *others = (each.path for each in (*seeds, training))
    compared = [word for path in others for word in ("--compare", path)]
    out = tmp_path / "all.svg"
    assert not neatbench("export", first, out, "--panel", "metrics,fitness", *compared)[0]
    assert {"tuning's step size", f"2 seeds of {seeds[0].name}"} <= set(words(out))
    assert not neatbench("export", first, out, "--show", "seeds,steps,log", *compared[:2])[0]
    assert {seeds[1].name, "game step", "fitness (log)"} <= set(words(out))


def test_a_play_and_a_training_are_not_overlaid(play, training, tmp_path):
    with pytest.raises(NeatbenchError, match="no clock in common"):
        export_media(play, tmp_path / "both.svg", other=[training])


def test_a_charts_other_figures_can_be_asked_for(play, tmp_path):
    shown = ["stagnation", "turnover", "diversity"]
    out = tmp_path / "a.svg"
    export_media(play, out, panels=["species", "evolution"], show=shown, hide=["sizes", "genes"])
    assert {"Each species' stagnation", "born", "links apart"} <= set(words(out))
    assert not {"genomes", "hidden nodes"} & set(words(out))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.avi", {}, "no picture or video format called '.avi'"),
        ("a.png", {"panels": ["fitnes"]}, "Did you mean 'fitness'"),
        ("a.png", {"panels": ["species"]}, "nothing for the species panel"),
        ("a.png", {"genome": 3}, "no genome #3"),
        ("a.gif", {"show": ["new"], "hide": ["new"]}, "both shown and hidden"),
        ("a.gif", {"size": "big"}, "such as 1280x720"),
        ("a.gif", {"size": "90000x90000"}, "from 200 to 4096"),
        ("a.gif", {"fps": float("nan")}, "0.5 to 50"),
        ("a.gif", {"first": 3}, "has ticks 0 to 2"),
        ("a.gif", {"first": 2, "last": 1}, "before it begins"),
        ("a.gif", {"theme": "pink"}, "no theme called 'pink'"),
    ],
)
def test_a_bad_choice_is_named_and_nothing_is_written(search, tmp_path, name, options, message):
    with pytest.raises(NeatbenchError, match=message):
        export_media(search, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["old.mp4", "old.gif"])
def test_a_cancelled_export_leaves_the_old_file(play, tmp_path, name):
    def cancel(done):
        if done > 0.3:
            raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        export_media(play, tmp_path / name, size=SMALL, progress=cancel)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_recording_is_never_overwritten(play, tmp_path):
    disguised = tmp_path / "run.png"
    disguised.write_bytes(before := play.path.read_bytes())
    with pytest.raises(NeatbenchError, match="is a recording"):
        export_media(play, disguised)
    assert disguised.read_bytes() == before


def test_video_needs_no_display(play, tmp_path):
    screenless = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = ["-m", "workbench.cli", "export", play.path, tmp_path / "a.gif", "--to", "1"]
    subprocess.run(
        [sys.executable, *command], env=screenless | {"QT_QPA_PLATFORM": "xcb"}, check=True
    )
    assert len(frames(tmp_path / "a.gif")) == 2
