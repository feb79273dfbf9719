import os
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from numba.core.codegen import JITCPUCodegen

from core import cache_files, kernel_cache
from core.kernels import kernel
from core.runs import warm_up
from core.runs.settings import Settings


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setattr(cache_files, "used", set())
    monkeypatch.setenv("NEATBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def double(x):
    return 2 * x


def compiles(value=2):
    """Whether a process that has just started would have to compile the kernel."""
    fresh = kernel(double)
    assert repr(fresh(value)) == repr(2 * value)
    return not fresh.stats.cache_hits


def files_in(folder):
    return [file for file in folder.rglob("*") if file.is_file()]


def test_each_signature_and_processor_has_its_own_code(monkeypatch):
    assert [compiles(2), compiles(2.5), compiles(2), compiles(2.5)] == [True, True, False, False]
    with monkeypatch.context() as other:
        other.setattr(JITCPUCodegen, "magic_tuple", lambda _: ("another", "processor", ""))
        assert compiles()
    assert not compiles()


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-99], lambda data: data[:-99] + bytes(99)]
)
def test_a_damaged_cache_is_filled_again(cache, damage):
    compiles()
    (file,) = files_in(cache)
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_an_unwritable_cache_still_compiles_only_once(cache):
    cache.write_text("a file, in which not even root can make a folder")
    assert [compiles(), compiles()] == [True, False]


@pytest.mark.skipif(os.name == "nt", reason="each user has their own temporary folder")
def test_a_temporary_cache_that_others_can_write_is_not_used(cache, tmp_path):
    cache.touch()
    compiles()
    (spare,) = (tmp_path / "temporary").iterdir()
    spare.chmod(0o777)
    assert [compiles(), compiles()] == [True, True]


def test_writers_at_the_same_time_leave_whole_files(cache):
    contents = [bytes([number]) * 100_000 for number in range(40)]

    def write_and_read(data):
        cache_files.write("folder/name", data)
        return cache_files.read("folder/name")

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(write_and_read, contents)) <= set(contents)
    assert len(files_in(cache)) == 1


def test_a_run_is_warm_only_while_its_kernels_are_whole(cache, monkeypatch):
    settings = Settings().changed({"run.game": "xor", "run.agent": "neat"})
    monkeypatch.setattr(warm_up, "load_kernels", lambda _: compiles())
    assert not warm_up.is_warm(settings)
    for pattern in ("double-*", "*.ready"):
        warm_up.warm_up(settings, lambda *_: None)
        assert warm_up.is_warm(settings)
        next(cache.rglob(pattern)).write_bytes(b"")
        assert not warm_up.is_warm(settings)


@pytest.mark.parametrize(
    ("name", "old", "new", "outdates"),
    [
        ("leaf", "g = 1", "g = 2", True),
        ("leaf", "if g", "if not g", True),
        ("leaf", "h = 1", "h = 2", True),
        ("leaf", '"Short."', '\n        "Long, "\n        "and longer."\n    ', False),
        ("other", "1", "2", False),
        ("errors", "1", "2", False),
        ("kernel_cache", "1", "2", False),
    ],
)
def test_only_code_that_a_kernel_may_hold_outdates_it(
    tmp_path, monkeypatch, name, old, new, outdates
):
    sources = dict.fromkeys(("other", "errors", "kernel_cache"), "x = 1") | {
        "top": "from core.middle import f\nfrom core.errors import x\n",
        "middle": "from core.leaf import g\nfrom core.kernel_cache import x\n",
        "leaf": 'g = 1\nif g:\n    raise Mistake("Short.")\nh = 1\n',
    }
    stamps = set()
    for place, change in enumerate(({}, {name: sources[name].replace(old, new)})):
        (core := tmp_path / str(place) / "core").mkdir(parents=True)
        monkeypatch.setattr(kernel_cache, "_ROOT", core.parent)
        for module, text in (sources | change).items():
            (core / f"{module}.py").write_text(text)
        stamps.add(kernel_cache.fingerprint(core / "top.py"))
    assert len(stamps) == 1 + outdates
