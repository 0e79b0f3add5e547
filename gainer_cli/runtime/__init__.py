"""All that prediction needs, on NumPy, SciPy, ONNX Runtime and tokenizers.

`gainer export` copies this folder into a wheel, so it imports nothing else of gainer, and itself
only relatively. Training uses the same code, so a text is treated alike when learnt and when met.
"""

import os

from .cores import keep_libraries_within_quota

# ONNX Runtime reads this once, as it loads. Without it, it uploads events and stores a device id.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
keep_libraries_within_quota()
