"""Folders and archives as people have them give their true classes, and list what is left out."""

from playwright.sync_api import expect

from tests.making import CROSS, SAMPLES, SQUARE, UP, png, zipped


def open_zip(app, files):
    file = {"name": "set.zip", "mimeType": "", "buffer": zipped(files)}
    app.by("open-project").set_input_files(file)


def open_folder(app, folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    with app.page.expect_file_chooser() as chooser:
        app.choose("Examples", "Import a folder")
    chooser.value.set_files(folder)


def test_a_teachable_machine_project_opens(app):
    app.by("open-project").set_input_files(SAMPLES / "layouts" / "teachable-machine.tm")
    app.expect_classes({"down": 2, "up": 2})


def test_names_that_differ_in_case_are_two_classes_even_in_a_merge(app):
    open_zip(app, {"A/1.png": png(UP), "a/1.png": png(CROSS)})
    app.expect_classes({"A": 1, "a": 1})
    open_zip(app, {"a/1.png": png(SQUARE), "b/1.png": png(UP)})
    app.expect_classes({"a": 1, "b": 1})
    app.button("Merge with my classes instead").click()
    app.expect_classes({"A": 1, "a": 2, "b": 1})


def test_a_split_that_is_left_aside_is_listed_and_names_sort_naturally(app, tmp_path):
    files = {
        "train/10/1.png": png(UP),
        "train/2/10.png": png(CROSS),
        "train/2/2.png": png(UP),
        "train/2/broken.png": b"no picture",
        "test/2/1.png": png(SQUARE),
        "test/10/1.png": png(SQUARE),
    }
    for bring_in in (lambda: open_zip(app, files), lambda: open_folder(app, tmp_path, files)):
        app.page.locator("#start-empty").click()
        bring_in()
        app.expect_classes({"2": 2, "10": 1})
        notice = app.notice("Left 2 files aside")
        expect(notice).to_contain_text("test/2/1.png: in test, a split that is left aside")
        expect(notice.get_by_role("button", name="Test on “test”")).to_be_visible()
        expect(app.notice("Skipped 1 file")).to_contain_text("broken.png")
        images = app.by("example").locator("img").evaluate_all("all => all.map(i => i.src)")
        assert images[0] == images[2] != images[1]  # the arrows


def test_a_folders_table_of_labels_gives_its_classes(app, tmp_path):
    table = b"filename,label\n1.png,up\n2.png,cross\n3.png,up\n"
    pictures = {"1.png": png(UP), "2.png": png(CROSS), "3.png": png(SQUARE)}
    open_folder(app, tmp_path, pictures | {"labels.csv": table})
    app.expect_classes({"cross": 1, "up": 2})


def test_public_sets_are_asked_for_and_named_in_the_pages_language(public_data, visit):
    app = visit(locale="zh-CN")
    app.page.locator("#sets-menu .item", has_text="Quick, Draw!").dispatch_event("click")
    app.page.locator("dialog input").fill("猫头鹰、crab")
    app.page.locator("dialog .primary").click()
    app.expect_classes({"猫头鹰": 4, "螃蟹": 4})
