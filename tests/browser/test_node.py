"""Finding Node, with shell scripts in its place and a conda channel in a folder."""

import hashlib
import io
import json
import os
import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tutorial_lib.browser.fetch_node import FINISHED, PACKAGE
from tutorial_lib.browser.node import ensure_node
from tutorial_lib.browser.steps import RuntimeUnavailableError

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The stand-ins are shell scripts.")
NODE_26 = "#!/bin/sh\necho v26.1.0\n"


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """Where a fetched Node goes, on a machine that has none."""
    monkeypatch.setenv("PATH", str(tmp_path / "programs"))
    monkeypatch.setenv("TOOLCOURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TOOLCOURSE_CONDA_MIRROR", (tmp_path / "channel").as_uri())
    return tmp_path.resolve() / "cache/toolcourse-node"


@pytest.fixture
def channel(tmp_path):
    folder = tmp_path / "channel/noarch"
    folder.mkdir(parents=True)
    record = {"name": "nodejs", "version": "26.1.0", "build": "0", "build_number": 0}
    record |= {"depends": [], "subdir": "noarch"}
    files = {"bin/node": NODE_26, "bin/npm": NODE_26}
    paths = [{"_path": name, "path_type": "hardlink"} for name in files]
    files["info/paths.json"] = json.dumps({"paths_version": 1, "paths": paths})
    files["info/index.json"] = json.dumps(record)
    package = folder / "nodejs-26.1.0-0.tar.bz2"
    with tarfile.open(package, "w:bz2") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(text), 0o755
            archive.addfile(entry, io.BytesIO(text.encode()))
    record["sha256"] = hashlib.sha256(package.read_bytes()).hexdigest()
    (folder / "repodata.json").write_text(json.dumps({"packages": {package.name: record}}), "utf-8")
    return folder


def write_programs(folder, **scripts):
    folder.mkdir(parents=True, exist_ok=True)
    for name, script in scripts.items():
        (folder / name).write_text(script, "utf-8")
        (folder / name).chmod(0o755)


def test_the_machines_node_is_used_if_it_is_new_enough(cached, tmp_path):
    write_programs(tmp_path / "programs", node="#!/bin/sh\necho v26.0.0\n", npm="")
    assert ensure_node().node == str(tmp_path / "programs/node")
    assert not cached.exists()


@pytest.mark.parametrize(
    "programs",
    [
        {"node": "#!/bin/sh\necho v24.11.0\n", "npm": ""},
        {"node": NODE_26},
        {"node": "#!/bin/sh\nexit 1\n", "npm": ""},
    ],
    ids=["too old", "no npm", "broken"],
)
@pytest.mark.parametrize("layout", ["bin", ""], ids=["posix", "windows"])
def test_the_cached_node_comes_before_one_that_will_not_do(cached, tmp_path, programs, layout):
    write_programs(tmp_path / "programs", **programs)
    write_programs(cached / layout, node=NODE_26, npm="")
    (cached / FINISHED).write_text(PACKAGE, "utf-8")
    node = ensure_node()
    assert Path(node.npm) == cached / layout / "npm"
    assert shutil.which("node", path=node.environment["PATH"]) == node.node


def test_node_is_fetched_once_despite_an_interruption_and_a_second_build(cached, channel):
    write_programs(cached / "bin", node="half", left_over="")
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: ensure_node(), range(2))
    assert first.node == second.node == str(cached / "bin/node")
    assert sorted(path.name for path in (cached / "bin").iterdir()) == ["node", "npm"]
    assert not (cached / "downloads").exists()
    shutil.rmtree(channel)
    assert ensure_node() == first


def test_an_older_node_in_the_cache_is_replaced(cached, channel):
    write_programs(cached / "bin", node="#!/bin/sh\necho v22.1.0\n", npm="")
    (cached / FINISHED).write_text("nodejs 22.*", "utf-8")
    assert Path(ensure_node().node).read_text("utf-8") == NODE_26


def test_a_failed_fetch_says_what_to_do(cached):
    with pytest.raises(RuntimeUnavailableError, match="Check the network") as failure:
        ensure_node()
    assert "Traceback" not in str(failure.value)
    assert not (cached / FINISHED).exists()
