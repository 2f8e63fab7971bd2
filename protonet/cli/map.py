"""`protonet map`"""

import json
from argparse import Namespace

from threadpoolctl import threadpool_limits

from protonet import limits
from protonet.cli.opening import open_for_queries, open_queries
from protonet.cli.printing import print_table, tell, tell_errors
from protonet.data.catalogue import load_data
from protonet.errors import InputError
from protonet.explaining import figures
from protonet.explaining.map import fit_map
from protonet.explaining.plane import decision_plane
from protonet.files.writing import check_outputs, write_atomically


def run(arguments: Namespace) -> int:
    outputs = list(filter(None, [arguments.out, arguments.plane]))
    for path in outputs:
        figures.check_format(path.suffix)
    collection = load_data(arguments.support)
    limits.MAP_EXAMPLES.check(len(collection), arguments.support)
    sources = open_queries(collection, arguments)
    named = filter(None, [arguments.support, arguments.encoder, *arguments.queries])
    check_outputs(outputs, [*named, *collection.files, *(source.name for source in sources)])
    task = open_for_queries(collection, arguments)
    support = task.support
    asked = task.encoder.embed_readable(sources)
    status = tell_errors(asked.errors.values())
    queries = list(support.place(asked.embeddings))
    if arguments.plane and not queries:
        raise InputError("--plane needs a query")

    with threadpool_limits(1, "blas"):  # t-SNE's products are too thin to share among threads
        fitted = fit_map(support, arguments.perplexity or task.settings.perplexity)
    styles = [collection.styles.get(name, number) for number, name in enumerate(task.classes)]
    legend = figures.Legend(task.classes, styles)
    pictured = task.sources if len(task.sources) <= figures.MOST_THUMBNAILS else []
    thumbnails = [source.open().thumbnail() for source in pictured]
    verdicts = [support.verdicts(query[None]) for query in queries]
    unfamiliar = [
        bool(support.unfamiliar(verdict, [kind]))
        for verdict, kind in zip(verdicts, asked.kinds, strict=True)
    ]
    drawn = {arguments.out: figures.map_figure(fitted, legend, queries, thumbnails, unfamiliar)}
    if arguments.plane:
        plane = decision_plane(queries[0], support.prototypes, verdicts[0])
        drawn[arguments.plane] = figures.plane_figure(plane, legend)
    for path, figure in drawn.items():
        write_atomically(path, figures.render(figure, figures.check_format(path.suffix)))
        tell(f"wrote {path}")

    examples = zip(support.labels.tolist(), task.sources, fitted.examples, strict=True)
    spots = figures.place_queries(fitted, queries, unfamiliar)
    answers = zip(verdicts, asked.sources, spots, strict=True)
    points = [
        *(("example", label, source.name, at) for label, source, at in examples),
        *(("prototype", label, None, at) for label, at in enumerate(fitted.prototypes)),
        *(("query", int(v["euclidean"].winners), source.name, at) for v, source, at in answers),
    ]
    rows = [
        {"kind": kind, "label": task.classes[label], "source": source, "x": x, "y": y}
        for kind, label, source, (x, y) in points
    ]
    if arguments.json:
        print(
            json.dumps(
                {"encoder": task.encoder.name, "perplexity": fitted.perplexity, "points": rows}
            )
        )
    else:
        cells = [
            [f"{v:.3f}" if isinstance(v, float) else v or "" for v in row.values()] for row in rows
        ]
        print_table([list(rows[0]), *cells])
    return status
