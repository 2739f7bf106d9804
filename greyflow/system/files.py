"""Hashing bytes, and writing files so that no reader sees half of one."""

import contextlib
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

import xxhash

Buffer = bytes | memoryview
Identity = tuple[int, int | str]
TEMPORARY_SUFFIX = ".greyflow-tmp"


def digest(*parts: Buffer) -> str:
    """The fast content hash of the cache."""
    hasher = xxhash.xxh3_128()
    for part in parts:
        hasher.update(part)
    return hasher.hexdigest()


def sha256(content: Buffer) -> str:
    """The hash shown to users, who can confirm it with their system's own tools."""
    return hashlib.sha256(content).hexdigest()


def file_sha256(path: Path | str) -> str | None:
    try:
        with open(path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def identities(paths: Iterable[Path]) -> frozenset[Identity]:
    """What tells the files that exist apart, by whatever name or link they are reached."""
    found: set[Identity] = set()
    for path in paths:
        with contextlib.suppress(OSError):
            status = path.stat()
            # Some network drives number no file.
            found.add((status.st_dev, status.st_ino or os.path.normcase(path.resolve())))
    return frozenset(found)


def write_atomically(path: Path, parts: Iterable[Buffer]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
    try:
        with open(temporary, "wb") as stream:
            stream.writelines(parts)
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise
