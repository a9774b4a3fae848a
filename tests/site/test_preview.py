from concurrent.futures import Future, ThreadPoolExecutor, wait
from urllib.request import urlopen

import pytest
from bs4 import BeautifulSoup

from tutorial_lib.browser.runtime import runtimes_in
from tutorial_lib.lessons.paths import source_files
from tutorial_lib.site import building
from tutorial_lib.site.preview import Preview
from tutorial_lib.site.serving import SiteServer


def write_site(folder, text):
    (folder / "notebooks/one").mkdir(parents=True)
    for name in ("index.html", "notebooks/one/index.html"):
        (folder / name).write_text(text, "utf-8")
    return folder


def read(address):
    with urlopen(address, timeout=60) as answer:
        return answer.read().decode()


def test_each_page_comes_when_it_is_written_but_a_lesson_waits_for_the_finished_site(tmp_path):
    announced = []
    with SiteServer(0) as server, ThreadPoolExecutor() as pool:
        with Preview(server, tmp_path, lambda: announced.append(True)) as preview:
            preview.show(write_site(tmp_path / "pages", "early"))
            manual = pool.submit(read, f"{server.url}manual.html")
            lesson = pool.submit(read, f"{server.url}notebooks/one/")
            assert read(server.url) == "early"
            assert not wait([manual, lesson], timeout=0.2).done
            (tmp_path / "pages/manual.html").write_text("manual", "utf-8")
            preview.show(tmp_path / "pages")
            assert manual.result(timeout=60) == "manual"
            assert (lesson.done(), announced) == (False, [True])
            server.folder = write_site(tmp_path / "finished", "finished")
        pool.submit(server.serve_forever, 0.01)
        try:
            assert (lesson.result(), read(server.url)) == ("finished", "finished")
        finally:
            server.shutdown()


def test_the_home_page_is_written_first_just_as_the_finished_site_has_it(
    site, tmp_path, monkeypatch
):
    if not runtimes_in(site):
        pytest.skip("The first build needs the network.")
    written = {}

    def read_and_stop(folder):
        written.update({name: path.read_bytes() for name, path in source_files(folder).items()})
        raise KeyboardInterrupt

    monkeypatch.setenv("TOOLCOURSE_CACHE", str(tmp_path))
    monkeypatch.setattr(building, "start_making_runtime", Future)
    with pytest.raises(KeyboardInterrupt):
        building.built_site(read_and_stop)
    mark_for_the_search_index = b' data-search-exclude="data-search-exclude"'
    early_home = written["index.html"].replace(mark_for_the_search_index, b"")
    styles_of_the_api_page = b'<link rel="stylesheet" href="assets/_mkdocstrings.css">'
    finished_home = (site / "index.html").read_bytes().replace(styles_of_the_api_page, b"")
    assert early_home.split() == finished_home.split()
    assert [name for name in written if name.endswith(".html")] == ["index.html"]
    home = BeautifulSoup(written["index.html"], "html.parser")
    needed = home.select("[src], link[rel=stylesheet], link[rel=modulepreload]")
    assert {(tag.get("src") or tag["href"]).removeprefix("./") for tag in needed} < written.keys()
