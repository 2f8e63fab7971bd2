"""Each layout gives its true classes or a message, as a folder, as a zip and in the page."""

import base64
import os
import re
import sys
import zipfile

import pytest

from demo.playground.importing import arrange_folder
from demo.playground.messages import LayoutRequest
from protonet.data.folders.zips import zip_tree
from protonet.data.reading import dataset_in, pictures_in, read_dataset
from protonet.errors import InputError
from tests.making import SAMPLES, UP, png, zipped
from tests.running import command

PICTURE = png(UP)
PETS = {"cat": 2, "dog": 2}


def expanded(pattern):
    """As a shell expands braces."""
    found = re.search(r"\{([^{}]*)\}", pattern)
    if not found:
        return [pattern]
    before, after = pattern[: found.start()], pattern[found.end() :]
    return [path for word in found[1].split(",") for path in expanded(before + word + after)]


def files_of(layout):
    """Patterns with | between them. A table is NAME=TEXT."""
    files = {}
    for pattern, _, text in (entry.partition("=") for entry in layout.split("|")):
        files |= dict.fromkeys(expanded(pattern), text.encode() or PICTURE)
    return files


def write(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


def sizes(classes):
    return {name: len(members) for name, members in classes.items()}


def in_the_page(files):
    """A browser puts the chosen folder's name before each path."""
    files = {f"chosen/{path}": data for path, data in files.items()}
    reply = arrange_folder(LayoutRequest(paths=list(files)))
    if "read" in reply:
        sent = {path: base64.b64encode(files[path]) for path in reply["read"]}
        reply = arrange_folder(LayoutRequest(paths=list(files), files=sent))
    return dict(reply["classes"]), reply["skipped"]


SPLITS = [
    "train,test", "Train,Valid,Test", "training_set,test_set", "seg_train,seg_test",
    "trainset,testset", "trainingSet,testSet", "Training Data,Testing Data", "train2017,val2017",
    "support,query", "训练集,测试集", "entrainement,test", "pets-train,pets-holdout",
    "train,mystery", "val,test",
]  # fmt: skip
LAYOUTS = {
    **{
        f"{first}/{{cat,dog}}/{{1,2}}.png|{{{others}}}/{{cat,dog}}/3.png": PETS
        for first, _, others in (names.partition(",") for names in SPLITS)
    },
    # Splits inside the classes, or in their names.
    "{cat,dog}/train/{1,2}.png|{cat,dog}/{val,test}/3.png": PETS,
    "{cat,dog}/train/{1,2}.png|cat/test/3.png": PETS,
    "{cat,dog}_train/{1,2}.png|{cat,dog}_test/3.png": PETS,
    "{train,test}{A,B}/{1,2}.png": {"A": 2, "B": 2},
    "{cat,dog}/{1,2}.png|{cat,dog}/{val,test}/3.png": PETS,
    # What lies beside the training split.
    "train/{cat,dog}/{1,2}.png|test/3.png": PETS,
    "train/{cat,dog}/{1,2}.png|test/unknown/3.png": PETS,
    "train/{cat,dog}/{1,2}.png|to sort/3.png": PETS,
    "train/{cat,dog}/{1,2}.png|test/{cat,owl}/3.png|preview/4.png|cover.png": PETS,
    "seg_train/seg_train/{cat,dog}/{1,2}.png|seg_test/cat/3.png|seg_pred/seg_pred/4.png": PETS,
    "train{1,2}/{cat,dog}/1.png|test/{cat,dog}/3.png": PETS,
    "{cat,dog}/{1,2}.png|test/{cat,dog}/3.png": PETS,
    "pets/{cat,dog}/{1,2}.png|test/3.png": PETS,
    "{cat,dog}/{1,2}.png|{test_images,unlabeled}/3.png": PETS,
    "train/{cat,dog}/{1,2}.png|test/{Cats,Dogs}/3.png": PETS,
    "train/{cat,dog}/{1,2}.png|test/test_{cat,dog}/3.png": PETS,
    "train/{cat,dog}/{1,2}.png|test/batch{1,2}/3.png": PETS,
    "train/n{1,2}/1.png|test/n{3,4}/1.png": dict.fromkeys(expanded("n{1,2,3,4}"), 1),
    "train/{cat,dog}/{1,2}.png|test/{ant,bee}/3.png": {**PETS, "ant": 1, "bee": 1},
    # Classes that only sound like splits.
    "{bus,test,train}/1.png": {"bus": 1, "test": 1, "train": 1},
    "{test,train}/1.png": {"test": 1, "train": 1},
    "{exam,test} photos/1.png": {"exam photos": 1, "test photos": 1},
    "{test1,test2}/1.png": {"test1": 1, "test2": 1},
    "{steam train,test tube}/1.png": {"steam train": 1, "test tube": 1},
    "{train,test}/{bus,train}/1.png": {"bus": 1, "train": 1},
    "{test,train}/{1,2}.png|{car,bus}/1.png|notes.txt": {"bus": 1, "car": 1, "test": 2, "train": 2},
    "rail/{train,tram}/1.png|road/bus/1.png": {"train": 1, "tram": 1, "bus": 1},
    "{masks,no masks}/1.png": {"masks": 1, "no masks": 1},
    # Labels in the files' names.
    "train/{cat,dog}.{1,2}.jpg|test1/3.jpg|sampleSubmission.csv=id,label\n1,0\n2,0": PETS,
    "train/{cat,dog}.{1,2}.jpg|mystery/3.jpg": PETS,
    "{cat,dog}/{1,2}.png|test/{cat,dog}_3.png": PETS,
    "{cat,dog} ({1,2}).jpg|IMG_0001.jpg": PETS,
    "{cat,dog}{1,2}.jpg": PETS,
    "{01,02}_{cat,dog}.jpg": PETS,
    "{train,test}/img_{1,2}_{cat,dog}.jpg": PETS,
    "{train,test}/{cat,dog}_{a,f3b9}.jpg": PETS,
    "{cat,dog}_1.jpg": {"cat": 1, "dog": 1},
    "Class {1,2}_00{1,2}.png": {"Class 1": 2, "Class 2": 2},
    "images/{big_cat,dog}_{1,2}.jpg|annotations/trimaps/dog_1.png": {"big_cat": 2, "dog": 2},
    "Class {10,2}-!-{0,1}.jpg|manifest.json={}": {"Class 2": 2, "Class 10": 2},
    # Labels in tables.
    "train/{1,2,3,4,5}.png|test/1.png|train.csv=id,label\n1,cat\n2,cat\n3,dog\n4,dog": PETS,
    "{a,b,c,d}.png|labels.csv=a.png;cat\nb.png;cat\nc.png;dog\nd.png;dog": PETS,
    "images/{a,b}.png|metadata.csv=file_name,size,label\nimages/a.png,9,cat\nimages/b.png,9,dog": {
        "cat": 1,
        "dog": 1,
    },
    "train/{a,b,c}.png|test/a.png|test/_classes.csv=filename, cat, dog\na.png, 0, 1|"
    "train/_classes.csv=filename, cat, dog\na.png, 1, 0\nb.png, 0, 1\nc.png, 1, 1": {
        "cat": 1,
        "dog": 1,
    },
    # Copies.
    "{,pets/}{cat,dog}/{1,2}.png": PETS,
    "{pets,pets - Copy}/{cat,dog}/{1,2}.png": PETS,
    "{cat,dog,cat copy,Copy of cat,dog/dog}/{1,2}.png": PETS,
    "{cat,dog}/{1,2}.png|cat/pets/{cat,dog}/{1,2}.png": PETS,
    "{cat,dog}/{1,2}.png|cat/dog/9.png": PETS,
    "{cat/cat,dog/dog}/{1,2}.png": PETS,
    "{cat/cat,dog}/{1,2}.png": PETS,
    # Strays, and folders inside classes.
    "pets/{cat,dog}/{1,2}.png|wild/owl/1.png|pets/{a.rtf,LICENSE,cover.jpg}": {**PETS, "owl": 1},
    "{cat,dog}/{1,2}.png|tools/vott/project.json={}|docs/notes.docx": PETS,
    "{cat,dog}/images/{1,2}.png|cat/masks/1.png": PETS,
    "{cat,dog}/{1,2}.png|cat/thumbs/1.png": PETS,
    "{cat,dog}/2024/{1,2}.png": PETS,
    "cat/{1,more/1}.png|dog/{1,2}.png": PETS,
    "cat/{1,2}.png|dog/download{, (1)}": PETS,
    "{cat,dog}/{1,2}.png|.thumbnails/1.png": PETS,
    "cat/{old,2024}/1.png|dog/1.png": {"cat/2024": 1, "cat/old": 1, "dog": 1},
    "cat/day{1,2}/1.png|dog/day3/1.png": {"cat/day1": 1, "cat/day2": 1, "dog/day3": 1},
    "apple/{Fuji/Fuji_1,Gala/Gala_1}.jpg|lime/1.jpg": {"Fuji": 1, "Gala": 1, "lime": 1},
    "{Greek,Latin}/character0{1,2}/1.png": dict.fromkeys(
        expanded("{Greek,Latin}/character0{1,2}"), 1
    ),
    "colour/{orange,red}/1.png|fruit/{lime,orange}/1.png": dict.fromkeys(
        ["colour/orange", "red", "lime", "fruit/orange"], 1
    ),
    # Names.
    "lower/{a,b}/1.png|upper/{A,B}/1.png": {"a": 1, "b": 1, "A": 1, "B": 1},
    "{.22 calibre,10,2}/1.png": {".22 calibre": 1, "2": 1, "10": 1},
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_gives_its_true_classes_and_lists_every_other_file(layout, tmp_path):
    files = files_of(layout)
    found = [read_dataset(write(tmp_path, files)), dataset_in(zip_tree(zipped(files), "it"))]
    for classes, skipped in [*((c.classes, c.skipped) for c in found), in_the_page(files)]:
        assert list(sizes(classes).items()) == list(LAYOUTS[layout].items())
        assert len(skipped) == len(files) - sum(LAYOUTS[layout].values())


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        (
            "{train,valid}/{cat,dog}_1_png.rf.ab.png|{train,valid}/_classes.csv=filename, cat",
            "train, valid are splits, not classes, and their tables of labels are empty",
        ),
        ("{train,val,test}/1.png", "are splits, not classes"),
        ("{train,valid}/1.png", "are splits, not classes"),
        ("{train,test}/1.png|{train,test}/_annotations.json={}", "are splits, not classes"),
        ("train/good/1.png|test/{good,crack}/1.png", "are splits, not classes"),
        ("{training_set,test_set}/1.png", "are splits, not classes"),
        ("images/{train,val}/1.png|labels/{train,val}/1.txt", "are splits, not classes"),
        ("{train,test}/images/1.png|{train,test}/labels/1.txt", "are splits, not classes"),
        ("{monday,tuesday}/{cat,dog}/1.png", "monday/cat and tuesday/cat could be splits"),
        ("fold{1,2}/class{1,2}/1.png", "could be splits"),
        ("{a,b}/{0,1}/1.png", "could be splits"),
        ("{cat,dog}/1.png|more/{cat,dog}/2.png", "cat and more/cat could be splits"),
        ("{cat,dog}-samples.zip", "it holds zips"),
    ],
)
def test_a_layout_that_is_unclear_gets_a_message_that_names_it(layout, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_dataset(write(tmp_path, files_of(layout)))
    with pytest.raises(InputError, match=message):
        in_the_page(files_of(layout))


@pytest.mark.parametrize(
    "layout",
    ["{IMG,DSC}_{1,2}.jpg", "Screenshot {1,2}.png|PXL_{1,2}.jpg", "{red-fox-91,owl-27}.jpg"],
)
def test_the_names_that_cameras_give_are_not_classes(layout, tmp_path):
    with pytest.raises(InputError, match="no classes found"):
        read_dataset(write(tmp_path, files_of(layout)))


def test_a_split_that_is_left_aside_is_kept_with_its_classes(tmp_path):
    layout = "train/{cat,dog}/1.png|val/{cat,dog}/{2,3}.png|test/4.png"
    pets = read_dataset(write(tmp_path, files_of(layout)))
    assert {split: sizes(c) for split, c in pets.left_aside.items()} == {
        "test": {"": 1},
        "val": PETS,
    }
    assert "test/4.png: in test, a split that is left aside" in pets.skipped


def test_examples_and_queries_are_in_natural_order(tmp_path):
    write(tmp_path, files_of("{a,b}/{10,2,x,Y}.png"))
    for sources in (read_dataset(tmp_path).classes["a"], pictures_in(tmp_path / "a")):
        assert [os.path.split(s.name)[1] for s in sources] == expanded("{2,10,x,Y}.png")


@pytest.mark.skipif(sys.platform == "win32", reason="makes symbolic links")
def test_links_are_followed_unless_they_lead_back(tmp_path):
    pets = write(tmp_path / "pets", files_of("cat/{1,2}.png"))
    (pets / "dog").symlink_to(write(tmp_path / "elsewhere", files_of("{1,2}.png")))
    for link, target in {
        "cat/back": "..",
        "cat/up": "../..",
        "dog/self": ".",
        "kitty": "cat",
    }.items():
        (pets / link).symlink_to(target)
    (pets / "owl").mkdir()
    dataset = read_dataset(pets)
    assert sizes(dataset.classes) == PETS
    reasons = [message.split(": ")[1] for message in dataset.skipped]
    assert reasons == ["an empty folder", *["a link back into the same folders"] * 4]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_folder_whose_name_is_not_utf_8_is_listed(tmp_path):
    write(tmp_path / "set", files_of("{cat,dog,caf\udce9}/{1,\udce9}.png"))
    ran = command("map", tmp_path / "set", "--out", tmp_path / "map.png", "--json")
    assert {point["label"] for point in ran.json["points"]} == {"cat", "dog"}
    assert "caf?/1.png: its class's name is not in UTF-8" in ran.err


@pytest.mark.parametrize(
    ("archive", "classes"),
    [
        ("teachable-machine.tm", {"down": 2, "up": 2}),
        ("gbk-one-file.zip", {"down": 3, "left": 3, "up": 4}),
        ("cp437-one-file.zip", {"down": 3, "left": 3, "up": 4}),
        ("gbk-unicode-extra.zip", {"上": 3, "下": 3, "左": 3}),
    ],
)
def test_other_programs_archives_open(archive, classes):
    dataset = read_dataset(SAMPLES / "layouts" / archive)
    assert sizes(dataset.classes) == classes
    assert all(source.open().name.encode() for source in dataset.sources())


def test_names_in_a_windows_code_page_are_not_guessed():
    with pytest.raises(InputError, match="names are not in UTF-8"):
        read_dataset(SAMPLES / "layouts" / "gbk-silent.zip")


@pytest.mark.parametrize(("system", "name"), [(3, "è"), (3, "猫"), (0, "猫")])
def test_utf_8_names_that_are_not_marked_as_such_are_read(system, name):
    stand_in = "@" * len(name.encode())
    member = zipfile.ZipInfo(f"{stand_in}/1.png")
    member.create_system = system
    data = zipped({"dog/1.png": PICTURE, member: PICTURE})
    data = data.replace(f"{stand_in}/1".encode(), f"{name}/1".encode())
    assert list(dataset_in(zip_tree(data, "it")).classes) == ["dog", name]
