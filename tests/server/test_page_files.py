"""The page's files load at once, are kept for good, and never mix two releases."""

import re
import shutil

import requests

from demo.server.files import STATIC, PageFiles


def test_any_change_gives_every_file_a_new_address(tmp_path):
    folder = shutil.copytree(STATIC, tmp_path / "static")
    versions = [PageFiles(folder).version]
    assert versions == [PageFiles().version]
    for name in ("lessons/views/mean.js", "core/page/bar.css", "core/api.d.ts"):
        running = PageFiles(folder)
        with (folder / name).open("a") as file:
            file.write(f"/* {name} */")
        assert f"/* {name} */" not in running.text("main.css") + running.text(
            "lessons/views/mean.js"
        )
        versions.append(PageFiles(folder).version)
    assert len(set(versions)) == 4


def test_files_are_kept_for_good_and_the_page_that_names_them_never(server):
    page = requests.get(server.url, timeout=30)
    assert page.headers["cache-control"] == "no-cache"
    main = re.search(r"page/\w+/main\.js", page.text)[0]
    assert "immutable" in requests.get(f"{server.url}/{main}", timeout=30).headers["cache-control"]
    assert requests.get(f"{server.url}/page/0123456789ab/main.js", timeout=30).status_code == 404
