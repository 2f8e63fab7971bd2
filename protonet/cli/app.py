"""`protonet app`: the one place where the library reaches back to the page."""

from argparse import Namespace

from protonet.cli.imports import import_quickly
from protonet.locations import DEMO_PACKAGE


def run(arguments: Namespace) -> None:
    app = import_quickly(f"{DEMO_PACKAGE}.app")
    blocks = app.build(arguments.encoder)
    blocks.launch(
        server_name="0.0.0.0" if arguments.classroom else None,
        server_port=app.usual_port(),
        share=arguments.share or None,
        auth=arguments.auth,
        prevent_thread_lock=True,
        quiet=True,  # Gradio's advice is for people who call `launch` themselves
    )
    print(f"The playground is at {blocks.local_url} (Ctrl+C stops it)", flush=True)
    if arguments.classroom or arguments.share:
        import_quickly(f"{DEMO_PACKAGE}.classroom.addresses").announce(blocks)
    blocks.block_thread()
