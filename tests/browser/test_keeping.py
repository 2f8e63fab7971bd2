import csv
import json
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.serving import Server
from tests.making import CROSS, SAMPLES, SQUARE, UP, UP_FILE, zipped
from tests.running import command

DOODLES = dict.fromkeys(["ghost", "rocket", "robot", "kite"], 4)
SAMPLE = {"up": 2, "叉 / cross": 1, "empty": 0}

STORE = """([version, records]) => new Promise(done => {
    const opening = indexedDB.open("protonet", version);
    opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("records");
        for (const [key, value] of Object.entries(records)) store.put(value, key);
    };
    opening.onsuccess = () => done(opening.result.close());
})"""


def with_stored(app, version, records):
    app.page.goto(f"{app.url}/page/setup.json")
    app.page.evaluate(
        "new Promise(done => indexedDB.deleteDatabase('protonet').onsuccess = () => done())"
    )
    app.page.evaluate(STORE, [version, records])
    app.page.goto(app.url)
    app.settle()


def test_work_and_its_history_survive_a_closed_tab(app):
    app.teach(0, SQUARE)
    app.card(1).get_by_test_id("upload-examples").set_input_files(UP_FILE)
    app.expect_classes(DOODLES | {"ghost": 5, "rocket": 5})
    app.choose("Encoder", "Normalise")
    app.draw(CROSS)
    before = app.distances("euclidean")
    app.page.close()
    again = app.another_tab()
    assert again.distances("euclidean") == before
    again.page.locator("#undo").click()
    again.expect_classes(DOODLES | {"ghost": 5})


def test_two_tabs_keep_each_others_work(app):
    other = app.another_tab()
    other.draw(UP)
    app.teach(0, SQUARE)
    other.card(1).get_by_test_id("add-example").click()
    for tab in (app, other):
        tab.expect_classes(DOODLES | {"ghost": 5, "rocket": 5})
    app.reload()
    app.expect_classes(DOODLES | {"ghost": 5, "rocket": 5})


def test_the_page_catches_up_after_a_dropped_network_and_a_restart(visit, tmp_path):
    with Server(tmp_path) as server:
        app = visit(server.url)
        outages = [
            (lambda: app.context.set_offline(True), lambda: app.context.set_offline(False)),
            (server.stop, server.start),
        ]
        for (go_away, come_back), index, strokes in zip(
            outages, (3, 2), (SQUARE, CROSS), strict=True
        ):
            go_away()
            for _ in range(2):
                app.teach(index, strokes)
            app.draw(strokes)
            expect(app.notice("server is away")).to_be_visible()
            come_back()
            app.expect_winner(list(DOODLES)[index])
            expect(app.notice("server is away")).to_have_count(0)
            app.by("clear-pad").click()
        app.expect_classes(DOODLES | {"robot": 6, "kite": 6})


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("indexedDB.open = () => { throw new DOMException('', 'SecurityError') }", "refuses"),
        (
            "IDBObjectStore.prototype.put = () => "
            "{ throw new DOMException('', 'QuotaExceededError') }",
            "is full",
        ),
    ],
)
def test_storage_trouble_is_told_and_the_file_offered(visit, script, message):
    app = visit(script=script)
    app.teach(0, SQUARE)
    saved = app.download(app.notice(message).get_by_role("button", name="Save it").click)
    assert "ghost/005.png" in zipfile.ZipFile(saved).namelist()


def test_forget_my_work_clears_every_tab(app):
    app.card(0).get_by_test_id("class-name").fill("private")
    other = app.another_tab()
    app.choose("More", "Forget my work")
    app.button("Forget it all").click()
    for tab in (app, other):
        expect(tab.by("class-name").first).to_have_value("ghost")
        expect(tab.page.locator("#undo")).to_be_disabled()


def test_a_saved_project_gives_the_same_verdicts_everywhere(app, visit):
    app.card(0).get_by_test_id("class-name").fill("鬼 ../$x$")
    app.card(1).get_by_test_id("upload-examples").set_input_files(
        SAMPLES / "all-point-up" / "pen-on-ruled-paper.jpg"
    )
    app.expect_classes({"鬼 ../$x$": 4, "rocket": 5, "robot": 4, "kite": 4})
    app.choose("Encoder", "Normalise")
    app.draw(UP)
    shown = app.distances("euclidean")
    saved = app.download(app.by("save-project").click)
    [result] = command("classify", saved, "--json").json["results"]
    assert result["euclidean"]["distances"] == pytest.approx(shown, rel=0.005)

    with app.download(lambda: app.choose("More", "Results (CSV)")).open(
        encoding="utf-8-sig"
    ) as table:
        row = next(csv.DictReader(table))
    for name, probability in result["euclidean"]["probabilities"].items():
        assert float(row[f"probability: {name}"]) == pytest.approx(probability, abs=1e-4)

    elsewhere = visit()
    elsewhere.by("open-project").set_input_files(saved)
    expect(elsewhere.notice("Opened")).to_be_visible()
    assert elsewhere.distances("euclidean") == shown


def test_opening_replaces_or_merges_and_can_be_undone(app):
    app.by("open-project").set_input_files(SAMPLES / "project-v1.zip")
    app.expect_classes(SAMPLE)
    app.expect_winner("up")
    app.button("Merge with my classes instead").click()
    app.expect_classes(DOODLES | SAMPLE)
    app.reload()
    app.page.locator("#undo").click()
    app.expect_classes(DOODLES)


def test_a_newer_project_changes_nothing(app):
    newer = zipped({"project.json": '{"format": "protonet-project", "version": 99}'})
    app.by("open-project").set_input_files(
        {"name": "new.zip", "mimeType": "application/zip", "buffer": newer}
    )
    expect(app.notice("saved by a newer")).to_be_visible()
    app.expect_classes(DOODLES)


def test_version_1_storage_opens(app):
    with_stored(app, 1, json.loads((SAMPLES / "storage-v1.json").read_bytes()))
    app.expect_classes(SAMPLE)
    app.expect_winner("up")
    app.page.locator("#undo").click()
    app.expect_classes(SAMPLE | {"up": 1})


def test_version_1_storage_keeps_its_classes_and_its_room(app):
    """It has classes "A" and "a", shown as one, and a closed room's picture on the pad."""
    records = json.loads((SAMPLES / "storage-v1-room.json").read_bytes())
    records["room"]["until"] = 1e15
    with_stored(app, 1, records)
    app.expect_classes({"ghost": 1, "A": 2})
    app.expect_winner("")
    app.by("class-name").last.fill("B")
    app.expect_classes({"ghost": 1, "B": 2})
    app.page.get_by_role("tab", name="Classroom").click()
    expect(app.button("Unblock 1 sender")).to_be_visible()
    for _ in range(5):
        app.page.keyboard.press("Control+z")
    assert app.by("room-code").inner_text().replace(" ", "") == records["room"]["code"]
    expect(app.page.locator(".inbox .tile")).to_have_count(1)  # this room's, removed last


@pytest.mark.parametrize("cleared", [False, True])
def test_a_connection_that_the_browser_closed_is_opened_again(visit, cleared):
    app = visit(
        script="""{ const begin = IDBDatabase.prototype.transaction;
        IDBDatabase.prototype.transaction = function (...all) {
            window.connection ??= this;
            return begin.apply(this, all);
        }; }"""
    )
    if cleared:
        wanted = {"origin": app.url, "storageTypes": "indexeddb"}
        app.context.new_cdp_session(app.page).send("Storage.clearDataForOrigin", wanted)
    else:
        app.page.evaluate("connection.close()")
    other = None if cleared else app.another_tab()
    app.teach(0, SQUARE)
    app.settle()
    (other or app.another_tab()).expect_classes(DOODLES | {"ghost": 5})
    expect(app.page.locator(".notice.problem")).to_have_count(0)


def test_newer_storage_is_left_alone(app):
    with_stored(app, 99, {"token": "theirs"})
    expect(app.notice("stored by a newer")).to_be_visible()
    assert app.page.evaluate("indexedDB.databases()") == [{"name": "protonet", "version": 99}]


def test_figures_and_embeddings_export(app):
    def export(label):
        app.page.locator("summary", has_text="More").click()
        return app.download(app.page.get_by_role("button", name=label).click)

    app.card(1).get_by_test_id("upload-examples").set_input_files(UP_FILE)
    app.expect_classes(DOODLES | {"rocket": 5})
    assert export("Export the map: PNG").read_bytes().startswith(b"\x89PNG")
    assert "ghost" in export("Export the decision plane: SVG").read_text(encoding="utf-8")
    vectors = zipfile.ZipFile(export("Embeddings")).read("vectors.tsv")
    assert len(vectors.splitlines()) == 17 + 4 + 1
