"""The basic app from stock Gradio components, to copy and change. Run it with Python."""

import html
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import gradio as gr
import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from sklearn.manifold import TSNE

from protonet import ProtoNetError, PrototypeClassifier, classify, load_encoder
from protonet.images.inputs import as_source


def embed(files, encoder="drawing"):
    try:
        return load_encoder(encoder).embed(files).numpy()
    except ProtoNetError as error:  # such as a blank picture; Gradio would render a name's tags
        words = str(error).rpartition(os.sep)[2]  # the file's name, without the server's folders
        raise gr.Error(html.escape(words), print_exception=False) from error


def add(files, name, examples):
    embed(files)  # so that only usable pictures are kept
    examples = examples + [(file, name.strip() or "unnamed") for file in files]
    # Left to itself, the gallery ignores a photo's rotation and cannot show HEIC.
    shown = [(as_source(file).open().thumbnail(), name) for file, name in examples]
    return examples, shown, None, None, None


def ask(query, examples):
    if len(names := list(dict.fromkeys(name for _, name in examples))) < 2:
        raise gr.Error("Add examples of two classes first.", print_exception=False)
    files, labels = [file for file, _ in examples], [names.index(name) for _, name in examples]
    with TemporaryDirectory() as folder:  # `classify` chooses the encoder and the temperatures
        for number, label in enumerate(labels):
            Path(folder, str(label)).mkdir(exist_ok=True)
            shutil.copy(files[number], Path(folder, str(label), f"{number}.png"))
        report = classify(folder, query)
    vectors, [result] = embed([*files, query], report["encoder"]), report["results"]
    prototypes = PrototypeClassifier().fit(vectors[:-1], labels).prototypes_
    chances = [result[metric]["probabilities"] for metric in ("euclidean", "cosine")]
    verdicts = [{f"{k + 1}. {name}": p[str(k)] for k, name in enumerate(names)} for p in chances]
    return *verdicts, plot(np.vstack([prototypes, vectors]), labels)


def plot(points, labels):
    """Takes the prototypes, then the examples, then the query."""
    # The default start, from PCA, can leave a few points on one line.
    tsne = TSNE(perplexity=min(30, len(points) / 3), init="random", random_state=0)
    *flat, query = tsne.fit_transform(points)
    axes = Figure(layout="tight").add_subplot(xticks=[], yticks=[], xmargin=0.1, ymargin=0.1)
    axes.axis("equal")
    marks = [(k, 600) for k in sorted(set(labels))] + [(k, 100) for k in labels]
    for at, (k, size) in zip(flat, marks, strict=True):
        axes.scatter(*at, size, f"C{k}", marker=f"${k + 1}$", alpha=0.6)
    axes.scatter(*query, 150, "black", marker="x")
    axes.set_title("Large numbers are prototypes, and x is the query.\nt-SNE distorts distances.")
    return axes.figure


with gr.Blocks(title="Prototypical Networks", analytics_enabled=False) as demo:
    examples, paper = gr.State([]), Image.new("RGB", (800, 800), "white")
    with gr.Row():
        with gr.Column():
            pen = gr.Brush(default_size=6, colors=["black"])
            pad = gr.Sketchpad(paper, type="filepath", brush=pen, layers=False, label="Drawing")
            name = gr.Textbox(label="Class", placeholder="Name it, then add a few examples")
            add_drawn, ask_drawn = gr.Button("Add the drawing"), gr.Button("Classify the drawing")
            add_files = gr.UploadButton("Upload examples", file_count="multiple")
            ask_file = gr.UploadButton("Upload a query")
        with gr.Column():
            gallery = gr.Gallery(label="Examples", columns=5, height=200, interactive=False)
            with gr.Row():
                answers = [gr.Label(label=m, num_top_classes=3) for m in ("Euclidean", "Cosine")]
            answers.append(gr.Plot(label="t-SNE map"))
    changed = [examples, gallery, *answers]
    add_drawn.click(lambda p, *r: add([p["composite"]], *r), [pad, name, examples], changed)
    add_files.upload(add, [add_files, name, examples], changed)
    ask_drawn.click(lambda p, *r: ask(p["composite"], *r), [pad, examples], answers)
    ask_file.upload(ask, [ask_file, examples], answers)
    # A cleared pad ignores strokes until it has paper again.
    pad.clear(lambda: paper, None, pad, show_progress="hidden")

if __name__ == "__main__":
    demo.launch(share=False, run_history=False)
