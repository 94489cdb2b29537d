"""Writes the Python code of the contract. With --check, only says whether it is current."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

PROTOS = Path(__file__).parent
PACKAGE = PROTOS.parent / "clients/facemetry_client/v1"
_MESSAGES, _FIELDS, _SERVICES, _METHODS = 4, 2, 6, 2


def generated() -> dict[str, str]:
    sources = sorted(path.relative_to(PROTOS).as_posix() for path in PROTOS.rglob("*.proto"))
    plugin = Path(sys.executable).with_name("protoc-gen-mypy_grpc")
    with tempfile.TemporaryDirectory() as scratch:
        outputs = [f"--{kind}_out={scratch}" for kind in ("python", "pyi", "grpc_python")]
        outputs += [
            f"--plugin=protoc-gen-mypy_grpc={plugin}",
            f"--mypy_grpc_out=quiet,only_sync:{scratch}",
        ]
        outputs += [f"--descriptor_set_out={scratch}/described", "--include_source_info"]
        command = [sys.executable, "-m", "grpc_tools.protoc", "-I.", *outputs, *sources]
        subprocess.run(command, check=True, cwd=PROTOS)
        files = {
            # `facemetry` is the server's package, which the SDK must not import.
            path.name: re.sub(
                r"(from |import |DESCRIPTOR, ')facemetry\.v1(?=[ .]\w*(_pb2|import))",
                r"\1facemetry_client.v1",
                path.read_text(),
            )
            for path in Path(scratch, "facemetry/v1").iterdir()
            if not path.name.startswith(("common_pb2_grpc", "stages_pb2_grpc"))
        }
        described = FileDescriptorSet.FromString(Path(scratch, "described").read_bytes())
    comments = json.dumps(_comments(described), indent=0, sort_keys=True) + "\n"
    return files | {"comments.json": comments, "__init__.py": '"""From protos/generate.py."""\n'}


def _comments(described: FileDescriptorSet) -> dict[str, str]:
    """Python's descriptors lose them, and the gateway's OpenAPI document needs them."""
    found = {}
    for file in described.file:
        for place in (own for own in file.source_code_info.location if own.leading_comments):
            kind, *path = place.path
            if kind in (_MESSAGES, _SERVICES) and path[1:2] in ([], [_FIELDS], [_METHODS]):
                outer = (file.message_type if kind == _MESSAGES else file.service)[path[0]]
                inner = outer.field if kind == _MESSAGES else outer.method
                names = [file.package, outer.name, *(inner[n].name for n in path[2:3])]
                found[".".join(names)] = " ".join(place.leading_comments.split())
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    files = generated()
    present = {path.name: path.read_text() for path in PACKAGE.iterdir() if path.is_file()}
    if parser.parse_args().check:
        sys.exit(
            None if files == present else "The generated code is stale: run protos/generate.py."
        )
    for name in present:
        (PACKAGE / name).unlink()
    for name, text in files.items():
        (PACKAGE / name).write_text(text)
