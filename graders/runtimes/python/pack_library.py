"""pack_library.py CPYTHON ZIP packs the standard library and our shim as bytecode."""

import importlib.util
import marshal
import sys
import zipfile
from pathlib import Path

# Tests, installers, and what needs a screen or a library that the sandbox lacks.
LEFT_OUT = {
    "__phello__", "_pyrepl", "ctypes", "curses", "dbm", "ensurepip", "idlelib", "pydoc_data",
    "site-packages", "sqlite3", "test", "tkinter", "turtle.py", "turtledemo", "venv",
}  # fmt: skip
# The flags of a .pyc that is never checked against a source, and the unused hash.
HEADER = importlib.util.MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)


def main(cpython: Path, target: Path) -> None:
    library = cpython / "Lib"
    sources = {path.relative_to(library): path for path in library.rglob("*.py")}
    for path in [*cpython.glob("build/*/_sysconfigdata*.py"), *Path(__file__).parent.glob("gradebox_*.py")]:
        sources[Path(path.name)] = path
    sources[Path("asyncio/unix_events.py")] = Path(__file__).with_name("asyncio_unix_events.py")
    with zipfile.ZipFile(target, "w") as archive:
        for name, path in sorted(sources.items()):
            if name.parts[0] not in LEFT_OUT:
                source = path.read_bytes().replace(bytes(cpython.parent), b"/build")
                code = compile(source, f"/lib/{name}", "exec", dont_inherit=True)
                archive.writestr(zipfile.ZipInfo(f"{name}c"), HEADER + marshal.dumps(code))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
