"""All that prediction needs, on NumPy, SciPy, ONNX Runtime and tokenizers.

`gainer export` copies this folder into a wheel, so it imports nothing else of gainer, and itself
only relatively. Training uses the same code, so a text is treated alike when learnt and when met.
"""
