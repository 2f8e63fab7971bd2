"""The basic app from stock Gradio components, to copy and change. Run it with Python."""

import html
import os

import gradio as gr
from PIL import Image

import protonet


def shown(function, *arguments):
    """Shows an error that the user can put right, without the server's folders or any tags."""
    try:
        return function(*arguments)
    except protonet.ProtoNetError as error:
        words = str(error).rpartition(os.sep)[2]
        raise gr.Error(html.escape(words), print_exception=False) from None


def add(files, name, classes):
    pictures = [shown(protonet.open_picture, file) for file in files]
    classes.setdefault(name.strip() or "unnamed", []).extend(pictures)
    return classes, [(p, name) for name in classes for p in classes[name]], None, None, None


def ask(query, classes):
    if len(classes) < 2:
        raise gr.Error("Add examples of two classes first.", print_exception=False)
    model = shown(protonet.fit, classes)
    figure, [result] = shown(model.plot_map, query), model.classify(query)["results"]
    return result["euclidean"]["probabilities"], result["cosine"]["probabilities"], figure


with gr.Blocks(title="Prototypical Networks", analytics_enabled=False) as demo, gr.Row():
    classes, paper = gr.State({}), Image.new("RGB", (800, 800), "white")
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
        answers.append(gr.Plot(show_label=False))
    changed = [classes, gallery, *answers]
    add_drawn.click(lambda p, *r: add([p["composite"]], *r), [pad, name, classes], changed)
    add_files.upload(add, [add_files, name, classes], changed)
    ask_drawn.click(lambda p, *r: ask(p["composite"], *r), [pad, classes], answers)
    ask_file.upload(ask, [ask_file, classes], answers)
    pad.clear(lambda: paper, None, pad, show_progress="hidden")  # with no paper, it ignores strokes

if __name__ == "__main__":
    demo.launch(share=False, run_history=False)
