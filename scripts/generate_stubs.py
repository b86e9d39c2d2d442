"""Write the gRPC stubs in sdk/ from protos/, or with --check, fail if they are out of date."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROTOS = ROOT / "protos"
SDK = ROOT / "sdk"


def generate() -> dict[Path, bytes]:
    """Return every generated file's content, by its path below sdk/."""
    protos = sorted(path.relative_to(PROTOS) for path in PROTOS.rglob("*.proto"))
    with tempfile.TemporaryDirectory() as folder:
        outputs = [f"--{kind}_out={folder}" for kind in ("python", "grpc_python")]
        outputs += [f"--{kind}_out=quiet:{folder}" for kind in ("mypy", "mypy_grpc")]
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}"]
        subprocess.run([*protoc, *outputs, *map(str, protos)], check=True)
        files = {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*.py*")}
    packages = {package for proto in protos for package in (proto.parent, proto.parent.parent)}
    return files | {package / "__init__.py": b"" for package in packages}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check

    wanted = {SDK / path: content for path, content in generate().items()}
    present = {path for suffix in ("py", "pyi") for path in SDK.rglob(f"*_pb2*.{suffix}")}
    stale = [p for p, content in wanted.items() if not p.exists() or p.read_bytes() != content]
    orphans = sorted(present - wanted.keys())
    if check:
        for path in stale + orphans:
            print(f"{path.relative_to(ROOT)} is out of date: run scripts/generate_stubs.py")
        return 1 if stale or orphans else 0
    for path in stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(wanted[path])
    for path in orphans:
        path.unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main())
