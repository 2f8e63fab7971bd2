"""The Playground tab's routes."""

from functools import partial

from protonet.limits import PICTURE_BYTES, UPLOAD_BYTES

from ..server.classifiers import Classifiers
from ..server.routes import Endpoint
from . import comparing, explaining, exporting, importing, live, sorting
from .handlers import Playground


def endpoints(classifiers: Classifiers) -> dict[str, Endpoint]:
    playground = Playground(classifiers)
    parts = (part.endpoints(classifiers) for part in (comparing, live, sorting))
    return {name: endpoint for part in parts for name, endpoint in part.items()} | {
        "decide": Endpoint(playground.predict, pool="quick"),
        "why": Endpoint(partial(explaining.explain, classifiers)),
        "map": Endpoint(playground.fit_map),
        "disagreement": Endpoint(playground.find_disagreement),
        "picture": Endpoint(importing.import_picture, PICTURE_BYTES),
        "zip": Endpoint(importing.import_zip, UPLOAD_BYTES),
        "zip-pictures": Endpoint(importing.import_zip_pictures, UPLOAD_BYTES),
        "arrange": Endpoint(importing.arrange_folder, UPLOAD_BYTES),
        "project-folder": Endpoint(importing.import_project_folder, UPLOAD_BYTES),
        "set": Endpoint(importing.import_set, pool="downloading"),
        "linked": Endpoint(importing.import_link),
        "save": Endpoint(exporting.save_project, UPLOAD_BYTES),
        "export": Endpoint(partial(exporting.export, playground)),
        "link": Endpoint(exporting.make_link),
    }
