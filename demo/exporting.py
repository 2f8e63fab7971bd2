"""The files that the page offers. Figures come from the very layout that it shows."""

from protonet import limits
from protonet.errors import InputError
from protonet.explaining import tables
from protonet.explaining.plane import decision_plane
from protonet.files.collection import Collection
from protonet.files.link import write_link
from protonet.files.project import write_project
from protonet.pictures.keeping import kept_copy
from protonet.pictures.picture import Source

from .messages import Export, Project, Sent
from .playground import Playground


def save_project(request: Project) -> bytes:
    return write_project(_collection(request))


def make_link(request: Project) -> dict[str, str | None]:
    return {"link": write_link(_collection(request))}


def _collection(request: Project) -> Collection:
    limits.PAGE_EXAMPLES.check(sum(len(entry.pictures) for entry in request.classes), "the project")
    collection = Collection(credit=request.credit, settings=request.settings)
    collection.query = _clean(request.query) if request.query else None
    listed = [list(map(_clean, entry.pictures)) for entry in request.classes]
    for entry, examples in zip(request.classes, listed, strict=True):
        collection.styles[collection.add(entry.name, examples)] = entry.style
    if request.held_out:
        collection.hold_out(listed, request.held_out)
    return collection


def _clean(picture: Sent) -> Source:
    """Whatever was sent, no metadata reaches the file."""
    source = picture.source()
    if picture.data is None:
        return source
    return Source.of_file(source.name, lambda: kept_copy(source.open(), picture.data or b""))


def export(playground: Playground, request: Export) -> bytes:
    from protonet.explaining import figures  # half a second of imports, for exports alone

    prepared = playground.prepared(request)
    support = prepared.support
    if len(request.classes) != len(support.shots):
        raise InputError("an export needs a name for each class")
    names = [entry.name for entry in request.classes]
    legend = figures.Legend(names, [entry.style for entry in request.classes])
    query, unfamiliar = None, False
    if request.query:
        asked = playground.query(request.token, prepared.encoder, request.query)
        query = support.place(asked.embedding)
        unfamiliar = bool(support.unfamiliar(support.verdicts(query[None]), [asked.kind]))

    if request.what == "results":
        return tables.results_csv(support, names, query, prepared.whole, unfamiliar)
    if request.what == "embeddings":
        return tables.projector_zip(support, names, query, prepared.whole)
    if request.what == "plane":
        if query is None:
            raise InputError("the decision plane needs a picture on the pad")
        plane = decision_plane(query, support.prototypes, support.verdicts(query[None]))
        return figures.render(figures.plane_figure(plane, legend), request.format)

    laid = playground.laid(request, request.map)
    if laid is None or len(request.thumbnails) != len(support.labels):
        raise InputError("the map's figure needs the map, and a thumbnail for each example")
    thumbnails = [picture.source().open().thumbnail() for picture in request.thumbnails]
    queries, flags = ([], []) if query is None else ([query], [unfamiliar])
    figure = figures.map_figure(laid[0], legend, queries, thumbnails, flags)
    return figures.render(figure, request.format)
