"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """Write beside the file, and then take its place. A link to it and its mode are kept."""
    path = Path(os.path.realpath(path))
    beside = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        beside.write_bytes(content)
        if path.exists():
            shutil.copymode(path, beside)
        beside.replace(path)
    finally:
        beside.unlink(missing_ok=True)
