"""Builds the small `jaywalk` package that another interpreter imports, from the source files that this one runs.

So the records exist once. Their syntax is rewritten for Python 3.9, and `stand_ins` replaces numba and pydantic.
"""

import ast
import json
import os
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

from jaywalk.core.caches import cache_folder

_PACKAGE = Path(__file__).parents[3]
_HERE = __name__.rpartition(".")[0]
_PUBLIC = (
    "core.errors",
    "core.geometry.frames",
    "core.records",
    "core.stages",
    "core.world.kinds",
    "perception.image_tracking",
)
"""The modules whose public names a class can import from `jaywalk` there."""
_REPLACED = ("jaywalk.core.config.base", "jaywalk.core.jit", "numpy.typing", "pydantic")
_CONVERSIONS = {ord("r"): "repr", ord("s"): "str", ord("a"): "ascii"}


def _call(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.parse(function, mode="eval").body, list(arguments), [])


class _ForPython39(ast.NodeTransformer):
    """Rewrites one module, and notes the modules of jaywalk that it imports."""

    def __init__(self) -> None:
        self.imported: list[str] = []

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.type_params = []
        return super().generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST:
        return ast.Pass() if ast.unparse(node.test) == "TYPE_CHECKING" else self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        module = node.module = f"{_HERE}.stand_ins" if node.module in _REPLACED else str(node.module)
        if module == "typing":
            node.names = [each for each in node.names if each.name != "Self"]
        elif module.startswith("jaywalk."):
            self.imported += [module, *(f"{module}.{each.name}" for each in node.names)]
        return node if node.names else ast.Pass()

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id == "zip":
            node.keywords = []
        return self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """`ast.unparse` may nest an f-string's own quotes in it, which takes Python 3.12."""
        return _call("''.join", ast.List([self.visit(part) for part in node.values], ast.Load()))

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        value = self.visit(node.value)
        if node.conversion in _CONVERSIONS:
            value = _call(_CONVERSIONS[node.conversion], value)
        return _call("format", value, self.visit(node.format_spec or ast.Constant("")))


def _source_file(module: str) -> Path | None:
    """Return the file of one of jaywalk's modules, or None for a package and for a name within a module."""
    import jaywalk

    parts = module.split(".")[1:]
    files = (Path(folder, *parts[:-1], f"{parts[-1]}.py") for folder in jaywalk.__path__)
    # Some file systems would take the class `Rig` for the module `rig`.
    return next((file for file in files if file.is_file() and module.islower()), None)


def _public_imports() -> str:
    statements = ast.parse((_PACKAGE / "__init__.pyi").read_bytes()).body
    imports = [each for each in statements if isinstance(each, ast.ImportFrom) and each.module in _PUBLIC]
    return "\n".join(map(ast.unparse, imports))


def portable_files(modules: tuple[str, ...] = ()) -> dict[str, str]:
    """Return the text of each file by its path: for the server, the public records, `modules` and all their imports."""
    files, hashes = {"start.py": Path(__file__).with_name("start.py").read_text(encoding="utf-8")}, {}
    wanted = [f"{_HERE}.server", *(f"jaywalk.{name}" for name in _PUBLIC), *modules]
    for module in wanted:
        path = f"{module.replace('.', '/')}.py"
        if path in files or not (file := _source_file(module)):
            continue
        source, rewriter = file.read_bytes(), _ForPython39()
        files[path] = f"from __future__ import annotations\n{ast.unparse(rewriter.visit(ast.parse(source)))}\n"
        files |= {f"{folder}/__init__.py": "" for folder in Path(path).parents[:-1]}
        hashes[path] = sha256(source).hexdigest()
        wanted += rewriter.imported
    return files | {"jaywalk/__init__.py": _public_imports(), "sources.json": json.dumps(hashes)}


@cache
def start_script(modules: tuple[str, ...] = ()) -> Path:
    """Write the package into the cache, unless it is there, and return the script beside it that starts the server."""
    files = {path: text.encode() for path, text in portable_files(modules).items()}
    folder = cache_folder() / "portable" / sha256(repr(files).encode()).hexdigest()[:16]
    for name, content in files.items():
        if not (path := folder / name).is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            # Other workers may be reading the folder already.
            with NamedTemporaryFile(dir=path.parent, delete=False) as file:
                file.write(content)
            os.replace(file.name, path)  # noqa: PTH105
    return folder / "start.py"
