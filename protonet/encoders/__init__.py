"""Encoders turn a picture into a vector. `registry.py` lists them."""

import os

# ONNX Runtime reports its use to Microsoft, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
