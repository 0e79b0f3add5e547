import ast
import sys
from pathlib import Path

from gainer_cli import runtime


def test_the_runtime_imports_its_four_libraries_and_itself_only_relatively():
    imported = set()
    for file in Path(runtime.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported.add("." * node.level + (node.module or ""))
    outside = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    assert outside == {"numpy", "scipy", "onnxruntime", "tokenizers"}
