"""Recordings in the window: rewinding, bookmarks, forks, comparison and failures of the disk."""

from core.recording import sessions
from core.recording.reader import Recording
from core.recording.recorder import Recorder
from core.runs.presets import resolve
from core.runs.start import start
from core.studies.study import Change
from tests.recording.helpers import drive, record
from tests.window.user import PLAY, XOR, headless, story
from workbench.export.dialog import ExportDialog


def test_every_panel_goes_back_by_keys_timeline_and_chart_and_end_returns(user):
    user.play_to(20)
    newest, views = user.moment, user.window.stage.views
    expected = [moment for moment in headless(PLAY, 20) if moment.tick == 7]
    user.scrub(7)
    assert story([user.moment]) == story(expected[-1:]) and user.moment.tick == 7
    assert views["genome"].moment is user.moment
    user.press("Down")
    user.frames(2)
    assert story([user.moment]) == story(expected[-2:-1])  # a generation inside the tick
    user.press("Left", "Left")
    user.wait(lambda: user.moment.tick == 5 and user.state == "In the past")

    chart = views["fitness"]
    user.wait(lambda: chart.plotted and chart.plotted[-1].span[1] > 30)
    point = chart.plotted[-1].point(30, sum(chart.plotted[-1].limits) / 2)
    user.click(chart.graphics.viewport(), point.toPoint())
    user.wait(lambda: user.moment.generation == 30)
    user.press("End")
    user.wait(lambda: user.moment is newest and user.state == "Paused")


def test_a_running_play_waits_for_a_viewer_in_its_past(user):
    user.start(PLAY, 10.0)
    user.wait(lambda: user.moment.tick > 5)
    user.press("Home")
    user.settle()
    ticks = user.bench.recording.ticks
    user.frames()
    assert user.moment.tick == 0 and user.bench.recording.ticks == ticks
    user.press("Space")  # replays, catches up, and goes on
    user.wait(lambda: user.moment.tick > ticks + 2 and user.state == "Live")


def test_bookmarks_name_moments_to_return_to(user):
    user.play_to(12)
    user.scrub(4)
    user.command("bookmark", "<b>R&D</b>")
    user.press("End")
    user.frames(2)
    menu = user.window.bookmarks.menu
    menu.aboutToShow.emit()
    [entry] = menu.actions()
    assert entry.text() == "<b>R&&D</b>"
    entry.trigger()
    user.wait(lambda: user.moment.tick == 4)
    assert "bookmark" in [mark.kind for mark in user.window.transport.timeline.marks]
    user.command("unmark")
    assert user.bench.recording.bookmarks() == []


def test_any_generation_of_training_shows_its_champions_episode(user):
    user.start(XOR)
    user.wait(lambda: user.state == "Finished")
    expected = next(m.episode for m in headless(XOR) if m.scored and m.scored.number == 3)
    user.scrub(3)
    episode = user.moment.episode
    assert user.moment.population.number == 3
    assert (episode.generation, episode.mean) == (expected.generation, expected.mean)
    user.press("Shift+Left", "Right", "Right")
    user.frames(2)
    assert user.moment.scene.ticks == 2 == user.window.stage.episode.value()
    assert user.moment.population.number == 3
    user.press("Up")
    user.wait(lambda: user.moment.population.number == 4)


def test_a_fork_is_compared_with_its_original_and_repeated_over_seeds(user):
    user.play_to(25)
    original, length = user.bench.recording.path, len(user.bench.recording)
    user.scrub(6)
    user.set("planner.rollout_length", "4")
    assert user.window.parameters.waiting.text() == "1 change waits for a fork."
    user.opens(user.click, user.window.parameters.go_on)
    user.wait(lambda: user.moment.tick >= 25)
    user.pause()
    [edit] = user.bench.recording.edits()
    assert (edit.tick, edit.value) == (6, 4)
    with Recording(original) as whole:
        assert (len(whole), whole.edits()) == (length, [])
        ours, theirs = (each.tick_table(0, 25)["action"] for each in (user.bench.recording, whole))
    parting = int((ours != theirs).argmax())
    assert parting >= 6

    user.press("Ctrl+D")
    comparison = user.window.tools.comparison
    assert comparison.parting.text() == f"Actions first differ at tick {parting}"
    row = comparison.differences.topLevelItem(0)
    assert [row.text(column) for column in range(3)] == ["Rollout length", "15", "4"]
    user.press("Right", window=comparison)
    user.wait(
        lambda: [game.moment and game.moment.tick for game in comparison.games] == [parting + 1] * 2
    )
    assert all(len(chart.runs) == 2 for chart in comparison.charts)
    user.press("Space", window=comparison)
    user.wait(lambda: comparison.games[0].moment.tick > parting + 2)

    comparison.commands["repeat"].trigger()
    study = user.window.tools.study.form.study()
    assert study.repeats == 20
    assert [each.values["planner.rollout_length"] for each in study.variants] == [15, 15]
    assert study.variants[1].name == "B: rollout_length 4 from tick 6"
    assert [each.schedule for each in study.variants] == [(), (Change(6, {edit.key: 4}),)]


def test_a_fork_with_no_change_repeats_the_training_and_both_compare(user):
    user.start(XOR)
    user.wait(lambda: user.state == "Finished")
    user.scrub(3)
    user.opens(user.press, "F")
    user.wait(lambda: user.state == "Finished")
    assert user.bench.recording.origin[1] == 4
    assert story(user.bench.recording) == story(headless(XOR))
    user.press("Ctrl+D")
    comparison = user.window.tools.comparison
    assert comparison.parting.text() == "Figures agree in all 8 shared generations"
    user.press("Up", "Right", window=comparison)
    user.wait(
        lambda: all(game.moment and game.moment.scene.ticks == 1 for game in comparison.games)
    )
    assert [game.moment.population.number for game in comparison.games] == [1, 1]


def test_training_that_was_left_is_offered_back_and_resumes_exactly(user):
    user.start(XOR, 1.0)
    user.wait(lambda: user.moment.generation >= 2)
    user.pause()
    user.start(PLAY)
    assert user.notices == ["Training of XOR has stopped. Its recording can be resumed."]
    user.opens(user.click, user.window.notices.cards[0].button)
    user.wait(lambda: user.state == "Playback")
    user.opens(user.command, "resume")
    user.wait(lambda: user.state == "Finished")
    assert story(user.bench.recording) == story(headless(XOR))


def test_a_study_of_the_current_settings_gives_plays_to_watch_again(user, hall):
    user.play_to(1, PLAY | {"run.game": hall, "rhneat.add_link": 0.8})
    user.command("study")
    window = user.window.tools.study
    window.form.repeats.setValue(2)
    window.form.workers.setValue(1)
    user.click(window.start_button)
    user.wait(lambda: window.start_button.text() == "Start")
    model = window.plays.model()
    user.opens(window.plays.activated.emit, model.index(1, model.columnCount() - 1))
    user.wait(lambda: user.state == "Finished")
    play = model.play(model.index(1, model.columnCount() - 1))
    assert user.bench.settings == play.settings and play.settings["rhneat.add_link"] == 0.8
    assert story(user.bench.recording) == story(headless(play.settings.flat()))


def test_a_file_that_is_still_being_written_is_followed(user, tmp_path):
    with start(resolve(PLAY)) as run, Recorder(run, tmp_path / "growing.neatbench") as recorder:
        drive(run, recorder, 3)
        recorder.flush()
        user.opens(user.drop, recorder.path)
        assert (user.moment.tick, user.state) == (2, "Following")
        assert not user.window.commands["resume"].isEnabled()
        drive(run, recorder, 9)
        user.wait(lambda: user.moment.tick == 8)
    user.wait(lambda: user.state == "Playback")
    user.opens(user.command, "resume")
    user.wait(lambda: user.moment.tick > 12)
    assert user.bench.recording.path == recorder.path


def test_the_list_opens_renames_compares_and_deletes_recordings(user):
    paths = [sessions.folder() / f"{seed}.neatbench" for seed in range(2)]
    for seed, path in enumerate(paths):
        record(path, PLAY | {"run.seed": seed}, 3)
    (sessions.folder() / "foreign.neatbench").write_text("no database")
    user.press("Ctrl+L")
    browser = user.window.tools.browser

    def select(*stems):
        for row, session in enumerate(browser.sessions):
            browser.table.topLevelItem(row).setSelected(session.path.stem in stems)

    select("foreign")
    assert "not a neatbench recording" in browser.problem.text() and not browser.show_it.isEnabled()
    user.answer("Delete")
    user.click(browser.delete)
    assert not (sessions.folder() / "foreign.neatbench").exists()
    select("0")
    user.answer("Première")
    user.click(browser.rename)
    user.opens(user.click, browser.show_it)
    assert user.window.windowTitle() == "Première – neatbench"
    user.press("Ctrl+D")
    select("0")
    assert not browser.delete.isEnabled()
    select("1")
    user.click(browser.compare)
    assert user.window.tools.comparison.pair.comparison.settings == {"run.seed": (1, 0)}
    user.press("Ctrl+L")
    select("0", "1", "sample-play")
    user.click(browser.compare)
    comparison = user.window.tools.comparison
    assert len(comparison.pair.recordings) == 3
    comparison.commands["export"].trigger()
    assert comparison.findChild(ExportDialog).isVisible()


def test_a_play_that_a_crash_cut_short_is_offered_and_resumes(user, tmp_path):
    with start(resolve(PLAY)) as run, Recorder(run) as recorder:
        drive(run, recorder, 5)
        recorder.flush()
        recorder._database.copy_to(left := recorder.path.with_stem("left"), left)
    user.window.safeguards.offer_interrupted()
    user.wait(lambda: user.notices)
    assert user.notices == ["“Starfall, rhneat, seed 3” was interrupted after 5 ticks."]
    user.opens(user.click, user.window.notices.cards[0].button)
    assert user.moment.tick == 4 and sessions.describe(left).kept and not sessions.crashed()
    user.opens(user.click, user.window.notices.cards[0].button)
    user.wait(lambda: user.moment.tick > 6)
    assert user.bench.recording.path == left


def test_a_full_disk_pauses_the_run_and_it_goes_on_with_nothing_lost(user):
    user.play_to(2)
    database = user.bench.live.recorder._database
    database.execute("PRAGMA max_page_count = 1").close()  # no page more than it has
    user.press("Space")
    user.wait(lambda: user.notices and user.state == "Paused")
    assert "The run is paused" in user.notices[0] and "the disk is full" in user.notices[0]
    user.press("Left")
    user.frames()
    with database.reading():
        database.execute("PRAGMA max_page_count = 1000000").close()
    goal = user.bench.live.newest[1].tick + 3
    user.press("End", "Space")
    user.wait(lambda: user.moment.tick > goal)
    user.pause()
    watched = list(user.bench.recording)[: user.bench.recording.at_tick(goal - 1) + 1]
    assert story(watched) == story(headless(PLAY, goal)) and user.notices == []


def test_an_endless_play_pauses_before_it_fills_the_disk(user, monkeypatch):
    monkeypatch.setattr(sessions, "QUOTA_BYTES", 150_000)
    user.start(PLAY, 10.0)
    user.wait(lambda: user.state == "Paused")
    assert user.notices[0].startswith("The run is paused, as its recording has grown")
    user.click(user.window.notices.cards[0].button)
    assert user.state == "Live"


def test_a_damaged_stretch_is_reported_once_and_the_rest_can_be_watched(user, tmp_path):
    path = tmp_path / "damaged.neatbench"
    with start(resolve(PLAY)) as run, Recorder(run, path) as recorder:
        for tick in (2, 4, 6):
            drive(run, recorder, tick)
            recorder.flush()
        with recorder._database.writing():
            recorder._database.execute("UPDATE chunks SET data = x'00' WHERE ticks = 4")
    user.opens(user.drop, path)
    user.wait(lambda: user.notices)
    user.frames()
    [notice] = user.notices
    assert "damaged" in notice
    user.press("End")
    user.wait(lambda: user.moment.tick == 5)


def test_a_copy_and_an_export_hold_the_run_on_show(user, tmp_path):
    user.play_to(5)
    user.command("save_copy", tmp_path / "my run")
    with Recording(tmp_path / "my run.neatbench") as copy:
        assert len(copy) == len(user.bench.recording)
    user.window.stage.views["species"].export_asked.emit("species")
    dialog = user.window.findChild(ExportDialog)
    assert dialog.path.text().endswith("starfall-species.png")
    dialog.path.setText(str(tmp_path / "species.png"))
    with user.qtbot.waitSignal(dialog.exported, timeout=120_000):
        user.click(dialog.export_button)
    assert (tmp_path / "species.png").read_bytes().startswith(b"\x89PNG")


def test_a_comparisons_picture_is_of_the_champions_tick_on_show(user, monkeypatch, tmp_path):
    user.window.tools.compare(sample := sessions.sample("training"), sample)
    comparison, orders = user.window.tools.comparison, []
    comparison.commands["forward"].trigger()
    comparison.commands["export"].trigger()
    dialog = comparison.findChild(ExportDialog)
    monkeypatch.setattr(dialog.job, "start", lambda _session, _out, options: orders.append(options))
    dialog.form.choose_format(".png")
    dialog.path.setText(str(tmp_path / "picture.png"))
    dialog.export_button.click()
    assert orders[0]["episode_tick"] == comparison.pair.episode_tick == 1
