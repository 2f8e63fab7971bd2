"""`protonet map`"""

import json
from argparse import Namespace

from protonet import limits
from protonet.cli.inputs import open_for_queries, open_queries
from protonet.cli.printing import print_errors, print_message, print_table
from protonet.data.reading import load_data
from protonet.encoders.encoder import Embedding
from protonet.errors import InputError, Message
from protonet.explain import figures
from protonet.explain.plane import decision_plane
from protonet.explain.task_map import draw_map
from protonet.writing import check_outputs, write_atomically


def run(arguments: Namespace) -> int:
    outputs = list(filter(None, [arguments.out, arguments.plane]))
    for path in outputs:
        figures.check_format(path.suffix)
    dataset = load_data(arguments.support)
    limits.MAP_EXAMPLES.check(len(dataset), arguments.support)
    sources = open_queries(dataset, arguments)
    named = filter(None, [arguments.support, arguments.encoder, *arguments.queries])
    check_outputs(outputs, [*named, *dataset.files, *(source.name for source in sources)])
    task = open_for_queries(dataset, arguments)
    support = task.support
    outcomes = list(zip(sources, task.encoder.try_embed(sources), strict=True))
    status = print_errors([why for _, why in outcomes if isinstance(why, Message)])
    readable = [(source, found) for source, found in outcomes if isinstance(found, Embedding)]
    queries = support.predict([found for _, found in readable])
    if arguments.plane and not queries:
        raise InputError("plane_needs_query")

    legend = figures.Legend.of(task.classes, dataset.styles)
    fitted, figure = draw_map(task, legend, queries)
    drawn = {arguments.out: figure}
    if arguments.plane:
        plane = decision_plane(queries[0], support.prototypes)
        drawn[arguments.plane] = figures.plane_figure(plane, legend)
    for path, figure in drawn.items():
        write_atomically(path, figures.render(figure, figures.check_format(path.suffix)))
        print_message(f"wrote {path}")

    examples = zip(support.labels.tolist(), task.sources, fitted.examples, strict=True)
    answers = zip(queries, readable, figures.place_queries(fitted, queries), strict=True)
    points = [
        *(("example", label, source.name, at) for label, source, at in examples),
        *(("prototype", label, None, at) for label, at in enumerate(fitted.prototypes)),
        *(("query", q.winner, source.name, at) for q, (source, _), at in answers),
    ]
    rows = [
        {"kind": role, "label": task.classes[label], "source": source, "x": x, "y": y}
        for role, label, source, (x, y) in points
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
