"""The Gradio app: a package of handlers for each tab, and the page's JavaScript in static/."""
