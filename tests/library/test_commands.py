import errno
import shutil
import signal
import subprocess
import sys
import time
from importlib import import_module

import pytest
import torch
from safetensors.torch import load_file

from benchmarks.serving import ROOT
from protonet import load_encoder
from protonet.cli.arguments import EXPERIMENTS
from protonet.errors import InputError
from protonet.locations import ASSETS
from protonet.training.hardware import Hardware
from tests.making import ARROWS, SAMPLES, UP_FILE, alphabet_folder, snapshot
from tests.running import command

BLANK = SAMPLES / "refused" / "blank.png"


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    return alphabet_folder(tmp_path_factory.mktemp("letters"), classes=25, examples=6)


def test_help_does_not_import_torch():
    printed = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "protonet", "--help"],
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    assert "classify" in printed.stdout
    assert "torch" not in printed.stderr


def test_classify_answers_what_it_can_and_fails_for_the_rest():
    ran = command("classify", ARROWS, BLANK, ARROWS / "left", "--json")
    assert (ran.code, ran.json["encoder"]) == (1, "drawing")
    assert "auto" in ran.err and "blank" in ran.err
    assert set(ran.json["results"][0]) == {"query", "error"}
    for result in ran.json["results"][1:]:
        assert result["euclidean"]["label"] == result["cosine"]["label"] == "left"
        assert sum(result["cosine"]["probabilities"].values()) == pytest.approx(1)


def test_options_may_stand_between_the_support_and_the_queries():
    mixed = command("classify", ARROWS, "--encoder", "pixels", UP_FILE, "--json", UP_FILE)
    plain = command("classify", ARROWS, UP_FILE, UP_FILE, "--encoder", "pixels", "--json")
    assert len(mixed.json["results"]) == 2 and mixed.json == plain.json
    assert (
        command("classify", "--json", "--", ARROWS, "-1.png").json["results"][0]["query"]
        == "-1.png"
    )


def test_a_projects_pad_and_settings_apply_unless_overridden():
    project = SAMPLES / "project-v1.zip"
    saved, raw = (
        command("classify", project, "--json", *flags).json["results"][0]
        for flags in ([], ["--no-normalise"])
    )
    assert (
        max(saved["euclidean"]["distances"].values())
        <= 4
        < max(raw["euclidean"]["distances"].values())
    )
    assert "up (" in command("classify", project).out


def test_auto_picks_photo_for_photos(photo, tmp_path):
    for seed, (name, colour) in enumerate([("red", (230, 40, 30)), ("blue", (30, 60, 230))] * 2):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / f"{seed}.jpg").write_bytes(snapshot(colour, seed))
    ran = command("classify", tmp_path, tmp_path / "blue" / "1.jpg", "--json")
    assert (ran.json["encoder"], ran.json["results"][0]["euclidean"]["label"]) == ("photo", "blue")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["classify", "nowhere", UP_FILE], "no such folder"),
        (["classify", ARROWS / "up", UP_FILE], "sub-folder"),
        (["classify", UP_FILE, UP_FILE], "not a zip"),
        (["classify", ARROWS, UP_FILE, "--encoder", "fancy"], "must be one of"),
        (["classify", ARROWS, UP_FILE, "--encoder", UP_FILE], "not a safetensors encoder"),
        (["map", ARROWS, "--out", "map.bmp"], ".png, .svg or .pdf"),
        (["evaluate", ARROWS, "--way", 9], "9 classes"),
        (["train", ARROWS, "--way", 9, "--out", "never"], "needs 11 classes"),
        (["train", "quickdraw:test", "--out", "never"], "must not learn"),
        (["train", ARROWS, "--metric", "fancy", "--out", "never"], "must be one of"),
        (["reproduce", "encoder", "--budget", 0.1], "name a folder with --out"),
        (["reproduce", "encoder", "--budget", 0.1, "--replace"], "name a folder with --out"),
        (["train", ARROWS, "--out", "."], "name a file"),
    ],
)
def test_mistakes_get_a_message(arguments, message):
    ran = command(*arguments)
    assert (ran.code, ran.out) == (1, "")
    assert message in ran.err


def test_map_writes_both_figures_and_every_point(tmp_path):
    ran = command(
        "map", ARROWS, UP_FILE, "--out", tmp_path / "m.svg", "--plane", tmp_path / "p.PDF", "--json"
    )
    points = ran.json["points"]
    assert [point["kind"] for point in points] == ["example"] * 12 + ["prototype"] * 4 + ["query"]
    assert (points[-1]["label"], points[-1]["source"], points[12]["source"]) == (
        "up",
        str(UP_FILE),
        None,
    )
    assert b"<svg" in (tmp_path / "m.svg").read_bytes()
    assert (tmp_path / "p.PDF").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    "line",
    [
        "map arrows q.png --out q.png",
        "map arrows q.png --out new/../q.png",
        "map arrows q.png --out m.png --plane link.png",
        "map arrows . --out q.png",
        "map arrows --out arrows/up/1.png",
        "map project --out project/query.png",
        "map arrows q.png --out m.png --plane ./m.png",
        "train set.zip --out set.zip",
        "train arrows --out set.zip",
        "train arrows --out arrows/up/1.png",
        "train arrows --out arrows/up/old.safetensors",
    ],
)
def test_no_output_replaces_an_input_or_another_output(line, tmp_path, monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    monkeypatch.chdir(tmp_path)
    shutil.copytree(ARROWS, "arrows")
    shutil.unpack_archive(SAMPLES / "project-v1.zip", "project")
    shutil.copy(SAMPLES / "archives" / "plain.zip", "set.zip")
    for copy in ("q.png", "arrows/up/old-curve.png"):
        shutil.copy(UP_FILE, copy)
    (tmp_path / "link.png").hardlink_to("q.png")
    before, ran = contents(), command(*line.split())
    assert ran.code == 1 and contents() == before
    assert "would be lost" in ran.err or "two outputs" in ran.err


def test_a_write_that_fails_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "map.png").write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full)
    ran = command("map", ARROWS, "--out", tmp_path / "map.png")
    assert ran.code == 1 and "No space left" in ran.err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_reproduce_writes_over_shipped_files_only_when_asked(monkeypatch):
    monkeypatch.setattr("protonet.experiments.shots.run", lambda workspace: workspace.assets)
    assert command("reproduce", "shots").out == "Wrote reproduced\n"
    assert command("reproduce", "shots", "--replace").out == f"Wrote {ASSETS}\n"


def test_apples_gpu_is_used_only_when_named_and_never_with_channels_last(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert Hardware.choose("auto").device.type != "mps"
    assert Hardware.choose("mps").memory_format == torch.contiguous_format


def test_evaluate_is_seeded(letters):
    first, again, other = (
        command(
            "evaluate", letters, "--encoder", "pixels", "--episodes", 50, "--seed", seed, "--json"
        ).json
        for seed in (1, 1, 2)
    )
    assert first == again and first["euclidean"] != other["euclidean"]
    assert 0.3 < first["cosine"]["accuracy"] < 1 and 0 < first["cosine"]["ci95"] < 0.1
    assert "disagree" in command("evaluate", ARROWS).out


def test_evaluates_interval_narrows_with_more_pictures_but_not_more_episodes(letters, tmp_path):
    def measured(data, episodes):
        ran = command("evaluate", data, "--encoder", "pixels", "--episodes", episodes, "--json")
        low, high = ran.json["euclidean"]["interval"]
        assert low <= ran.json["euclidean"]["accuracy"] <= high
        return high - low, ran.json["euclidean"]["ci95"]

    for number in range(4):
        for file in sorted((letters / f"letter {number}").iterdir())[:3]:
            (tmp_path / str(number)).mkdir(exist_ok=True)
            for copy in range(5):
                shutil.copy(file, tmp_path / str(number) / f"{copy}-{file.name}")
    (short, rough), (long, fine) = measured(ARROWS, 50), measured(ARROWS, 2000)
    assert long > 0.9 * short > 0.3 and fine <= rough / 3
    assert measured(letters, 200)[0] < 0.25 < measured(tmp_path, 200)[0]


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--network", "quick"],
        ["--method", "matching", "--metric", "cosine", "--learn-temperature", "--network", "paper"],
    ],
)
def test_a_trained_encoder_has_learnt_and_every_command_takes_it(letters, tmp_path, options):
    out = tmp_path / "mine.safetensors"
    ran = command(
        "train",
        letters,
        "--out",
        out,
        "--episodes",
        40,
        "--way",
        10,
        "--queries",
        2,
        "--json",
        *options,
    )
    assert ran.json["validation_accuracy"] > 0.8
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine-curve.png", out.name]
    assert command("classify", ARROWS, UP_FILE, "--encoder", out, "--json").json["encoder"] == str(
        out
    )
    assert command("evaluate", letters, "--encoder", out, "--json").json["cosine"]["accuracy"] > 0.8


def test_training_beats_the_weights_that_it_starts_from(letters, tmp_path):
    options = ["--out", tmp_path / "mine", "--network", "quick", "--json", "--episodes"]
    first, later = (command("train", letters, *options, n).json for n in (1, 60))
    assert later["validation_accuracy"] > first["validation_accuracy"] + 0.03


def test_a_killed_run_resumes_to_the_same_weights(letters, tmp_path):
    def training(out):
        options = ["--episodes", "60", "--way", "4", "--queries", "1", "--device", "cpu"]
        often = "import protonet.training.loop as loop; loop.CHECKPOINT_SECONDS = 0; "
        often += "import protonet.__main__"
        return subprocess.Popen(
            [sys.executable, "-c", often, "train", letters, "--out", tmp_path / out, *options],
            cwd=ROOT,
        )

    with training("resumed") as process:
        while process.poll() is None and not (tmp_path / "resumed.checkpoint").exists():
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
    assert not (tmp_path / "resumed").exists()
    assert (
        "other seed"
        in command(
            "train",
            letters,
            "--out",
            tmp_path / "resumed",
            "--episodes",
            60,
            "--way",
            4,
            "--queries",
            1,
            "--seed",
            1,
        ).err
    )
    assert [training(out).wait() for out in ("resumed", "straight")] == [0, 0]
    torch.testing.assert_close(load_file(tmp_path / "resumed"), load_file(tmp_path / "straight"))


def test_pickled_weights_are_never_loaded(tmp_path):
    torch.save({"weight": torch.ones(1)}, tmp_path / "weights.pt")
    with pytest.raises(InputError, match="not a safetensors"):
        load_encoder(tmp_path / "weights.pt")


def test_without_a_network_hub_encoders_say_so(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    arguments = [
        sys.executable,
        "-m",
        "protonet",
        "classify",
        ARROWS,
        UP_FILE,
        "--encoder",
        "photo",
    ]
    ran = subprocess.run(arguments, capture_output=True, text=True, cwd=ROOT)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert "Connect to the internet" in ran.stderr and "Traceback" not in ran.stderr


def test_every_experiment_has_its_module():
    modules = {path.stem for path in (ROOT / "protonet" / "experiments").glob("[a-z]*.py")}
    assert modules - {"workspace"} == {name.replace("-", "_") for name in EXPERIMENTS}
    for name in EXPERIMENTS:
        assert callable(import_module(f"protonet.experiments.{name.replace('-', '_')}").run)
