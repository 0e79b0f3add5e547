"""The model folder: opening it, converting older formats, inspecting it and exporting it."""
