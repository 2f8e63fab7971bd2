"""Every error has a code, whose words take just the values that it is given."""

import ast
import json
import pickle
import re

import pytest

from benchmarks.serving import ROOT
from protonet import ProtoNetError, classify, limits
from protonet.locations import ASSETS
from tests.making import UP_FILE

WORDS = json.loads((ASSETS / "texts" / "en" / "errors.json").read_bytes())


def coded_calls():
    for path in [*ROOT.glob("protonet/**/*.py"), *ROOT.glob("demo/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name(name), [ast.Constant(code)], given) if re.fullmatch(
                    "Message|(ProtoNet|Input|Limit|Download|Transient)Error", name
                ):
                    yield code, {value.arg for value in given}
                case ast.Call(ast.Attribute(attr="skip"), [_, ast.Constant(code)], given):
                    yield code, {"name", *(value.arg for value in given)}
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            yield limit.code, {"most"}


def test_the_source_and_the_catalogue_have_the_same_codes_and_values():
    calls = list(coded_calls())
    assert {code for code, _ in calls} == set(WORDS)
    for code, values in calls:
        assert values == set(re.findall(r"\{(\w+)\}", WORDS[code])), code


def test_an_error_keeps_its_code_and_values_between_processes(tmp_path):
    (tmp_path / "{odd}.zip").write_bytes(b"no zip")
    with pytest.raises(ProtoNetError) as raised:
        classify(tmp_path / "{odd}.zip", UP_FILE)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy)) == (raised.type, str(raised.value))
    assert (copy.code, copy.values["name"]) == ("bad_zip", str(tmp_path / "{odd}.zip"))
