"""The playground as a Gradio app. `protonet app` serves the same, with command-line options."""

from demo import build

demo = build()

if __name__ == "__main__":
    demo.launch()  # takes Gradio's options, such as share=True or auth=("class", "secret")
