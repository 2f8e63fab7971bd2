"""`/classify`, for gradio_client: a support zip and a picture in, both verdicts out."""

from collections.abc import Callable
from typing import Any

import gradio as gr

from protonet import limits
from protonet.classifier.task import Task
from protonet.data.folders.zips import zip_tree
from protonet.data.reading import dataset_in
from protonet.errors import InputError, ProtoNetError
from protonet.images.picture import Source

from .encoders import Encoders
from .uploads import Uploads


def classify_api(encoders: Encoders, uploads: Uploads) -> Callable[..., dict[str, Any]]:
    def classify(support: gr.FileData, query: gr.FileData, encoder: str = "") -> dict:
        """Both verdicts for `query`, as `protonet classify --json` prints them.

        `support` is a zip with a folder of pictures per class, or a project file.
        """
        try:
            taken = [uploads.take(str(key)) for key in (support, query)]  # see OnlyUploads
            if taken[0] is None or taken[1] is None:
                raise InputError("upload_expired")
            (zip_name, packed), (query_name, picture) = taken[0], taken[1]
            dataset = dataset_in(zip_tree(packed, zip_name))
            limits.API_EXAMPLES.check(len(dataset), zip_name)
            saved = dataset.settings.encoder if dataset.settings else "auto"
            name = str(encoder or saved)
            task = Task.fit(dataset, name if name == "auto" else encoders.get(name))
            return task.report([Source.of_file(query_name, lambda: picture)])
        except ProtoNetError as error:
            raise gr.Error(str(error), print_exception=False) from None

    return classify
