"""`protonet export`"""

import json
from argparse import Namespace

from protonet.classifier.export_zip import export_zip
from protonet.classifier.onnx_export import export_classifier
from protonet.cli.inputs import open_task
from protonet.cli.printing import print_message
from protonet.data.reading import load_data
from protonet.errors import InputError
from protonet.limits import MB
from protonet.writing import check_outputs, write_atomically

_FORMATS = {".onnx": export_classifier, ".zip": export_zip}


def run(arguments: Namespace) -> None:
    out = arguments.out
    if (export := _FORMATS.get(out.suffix.lower())) is None:
        raise InputError("bad_export_format", name=out)
    dataset = load_data(arguments.support)
    check_outputs([out], filter(None, [arguments.support, arguments.encoder, *dataset.files]))
    task = open_task(dataset, arguments)
    file = export(task.encoder, task.support, task.classes)
    write_atomically(out, file)
    print_message(f"wrote {out} ({len(file) / MB:.1f} MB)")
    if "drawing" in task.support.kinds:
        print_message("note: it needs drawings on a plain background, not photographed paper")
    if arguments.json:
        report = {"encoder": task.encoder.name, "classes": task.classes, "bytes": len(file)}
        print(json.dumps(report | {"skipped": task.skipped}))
