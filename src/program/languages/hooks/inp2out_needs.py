"""Fails if a program needs one of the modules that lie beside it.

It needs one that the library lacks, and one that defines a name which it uses and the library's module lacks.
The arguments are the folder with those modules, and the files of the program.
"""

import ast
import builtins
import importlib
import importlib.util
import os
import sys


def nodes_of(path: str) -> "list[ast.AST]":
    try:
        with open(path, "rb") as file:
            return list(ast.walk(ast.parse(file.read())))
    except (SyntaxError, ValueError):
        return []


def defined_in(nodes: "list[ast.AST]") -> "set[str]":
    names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names |= {node.name for node in nodes if isinstance(node, (ast.FunctionDef, ast.ClassDef))}
    names |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    return names | {node.arg for node in nodes if isinstance(node, ast.arg)}


def in_library(module: str) -> "set[str]":
    try:
        return set(dir(importlib.import_module(module)))
    except ImportError:
        return set()


def needs(nodes: "list[ast.AST]", module: str, path: str) -> bool:
    imports = [alias for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    owners = {alias.asname or module for alias in imports if alias.name.split(".")[0] == module}
    taken = [(node.module, alias.name) for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names]
    wanted = {name for origin, name in taken if origin == module}
    if not owners and not wanted:
        return False
    if not importlib.util.find_spec(module):
        return True
    if "*" in wanted:
        free = {node.id for node in nodes if isinstance(node, ast.Name)} - defined_in(nodes) - set(dir(builtins))
        wanted |= free.difference(*(in_library(origin) for origin, name in taken if origin and name == "*"))
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in owners:
            wanted.add(node.attr)
    wanted -= in_library(module) | {"*"}
    return bool(wanted and wanted & defined_in(nodes_of(path)))


def main(folder: str, *sources: str) -> None:
    lines = []
    for source in sources:
        nodes = nodes_of(source)
        for name in sorted(os.listdir(folder)):
            if needs(nodes, name[:-3], os.path.join(folder, name)):
                lines.append(source + " needs the module `" + name[:-3] + "`")
    sys.exit("\n".join(lines) or None)


main(*sys.argv[1:])
