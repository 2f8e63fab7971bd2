"""The page: a Gradio shell, the routes that it calls, and its JavaScript under static/."""
