"""The files that the page offers. Figures come from the very layout that it shows."""

from protonet import limits
from protonet.data.dataset import Dataset
from protonet.data.link import write_link
from protonet.data.project import write_project
from protonet.errors import InputError, Message
from protonet.explain import tables
from protonet.explain.plane import decision_plane
from protonet.images.picture import Source
from protonet.images.stored_copy import stored_copy

from ..server.messages import PicturePayload
from .handlers import Playground
from .messages import ExportRequest, LinkReply, ProjectRequest


def save_project(request: ProjectRequest) -> bytes:
    return write_project(_dataset(request))


def make_link(request: ProjectRequest) -> LinkReply:
    return {"link": write_link(_dataset(request))}


def _dataset(request: ProjectRequest) -> Dataset:
    limits.PAGE_EXAMPLES.check(
        sum(len(entry.pictures) for entry in request.classes), Message("the_project")
    )
    dataset = Dataset(credit=request.credit, settings=request.settings)
    dataset.query = _clean(request.query) if request.query else None
    listed = [list(map(_clean, entry.pictures)) for entry in request.classes]
    for entry, examples in zip(request.classes, listed, strict=True):
        dataset.styles[dataset.add(entry.name, examples)] = entry.style
    if request.held_out:
        dataset.hold_out(listed, request.held_out)
    return dataset


def _clean(picture: PicturePayload) -> Source:
    """Returns the picture without metadata, so that none reaches a saved file."""
    source = picture.source()
    if picture.data is None:
        return source
    return Source.of_file(source.name, lambda: stored_copy(source.open(), picture.data or b""))


def export(playground: Playground, request: ExportRequest) -> bytes:
    fitted = playground.classifiers.fitted(request)
    support = fitted.support
    if len(request.classes) != len(support.shots):
        raise InputError("export_needs_names")
    names = [entry.name for entry in request.classes]
    # These imports take half a second each, and only exports need them.
    if request.what == "classifier":
        from protonet.classifier.export_zip import export_zip

        return export_zip(fitted.encoder, fitted.whole, names)
    from protonet.explain import figures

    legend = figures.Legend(names, [entry.style for entry in request.classes])
    query = None
    if request.query:
        asked = playground.classifiers.query(request.token, fitted.encoder, request.query)
        [query] = support.predict([asked.embedding])
    if request.what == "results":
        return tables.results_csv(fitted.whole, names, query)
    if request.what == "embeddings":
        return tables.projector_zip(support, names, query, fitted.whole)
    if request.what == "plane":
        if query is None:
            raise InputError("plane_needs_pad")
        plane = decision_plane(query, support.prototypes)
        return figures.render(figures.plane_figure(plane, legend), request.format)

    drawn = playground.cached_map(request, request.map)
    if drawn is None or len(request.thumbnails) != len(support.labels):
        raise InputError("export_needs_map")
    thumbnails = [picture.source().open().thumbnail() for picture in request.thumbnails]
    figure = figures.map_figure(drawn[0], legend, [query] if query else [], thumbnails)
    return figures.render(figure, request.format)
