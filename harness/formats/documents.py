"""Reading a user's file as text, JSON or YAML, or out of an archive, within stated limits."""

import gzip
import io
import json
import logging
import re
import tarfile
import zipfile
import zlib
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import Any

import charset_normalizer
import yaml

from harness.errors import HarnessError, first_line, quoted

log = logging.getLogger(__name__)


MEGABYTE = 1 << 20
MAX_NESTING = 32
MAX_YAML_BYTES = 4 * MEGABYTE
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

MAX_EXPANDED_BYTES = 256 * MEGABYTE
MAX_ZIP_MEMBERS = 1000


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as stream:
            # A pipe has no size, so the read is bounded too.
            too_large = path.stat().st_size > limit
            content = b"" if too_large else stream.read(limit + 1)
    except OSError as error:
        raise HarnessError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if too_large or len(content) > limit:
        raise HarnessError(
            f"{path} is over the limit of {limit // MEGABYTE:,} MB. Check that it is the right "
            "file, or divide it."
        )
    return content


def decode(content: bytes, source: str) -> str:
    return str(detect_text(content, source)).lstrip("\ufeff")


def detect_text(content: bytes, source: str) -> charset_normalizer.CharsetMatch:
    """The text, and its `encoding`."""
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS)
    # Nearly any bytes are valid Windows-1252, and `best()` can prefer it to UTF-8.
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None:
        raise HarnessError(f"{source} is not Unicode or Windows-1252 text. Save it as UTF-8.")
    if match.encoding == "cp1252":
        log.warning("Reading %s as Windows-1252. If it is not, save it as UTF-8.", source)
    return match


def parse_json(text: str, source: str) -> tuple[Any, list[str]]:
    """The value, and the keys that one of its objects repeats."""
    repeated: list[str] = []

    def build(items: list[tuple[str, Any]]) -> dict[str, Any]:
        built = dict(items)
        if len(built) < len(items):
            counts = Counter(key for key, _ in items)
            repeated.extend(key for key, count in counts.items() if count > 1)
        return built

    try:
        value = json.loads(text, object_pairs_hook=build)
    except json.JSONDecodeError as error:
        raise HarnessError(
            f"{source} is not valid JSON at line {error.lineno}, column {error.colno}: "
            f"{error.msg}. Mend it there, or write it again with a JSON library."
        ) from error
    except RecursionError as error:
        raise _too_deep(source) from error
    except ValueError as error:
        raise HarnessError(f"{source} holds a number too long to read. Remove it.") from error
    _check_nesting(value, source)
    if re.search(r"\\u[dD][89a-fA-F]", text):
        try:
            json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            half = quoted(error.object[error.start])
            raise HarnessError(f"{source} holds {half}, half a character. Remove it.") from error
    return value, repeated


def _check_nesting(value: Any, source: str) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        # Keyed by identity, because YAML aliases can reach one container a billion times.
        containers = {id(item): item for item in level if type(item) in (dict, list)}
        if not containers:
            return
        level = []
        for container in containers.values():
            items = container.values() if isinstance(container, dict) else container
            # Most are long lists of numbers, which this passes over far faster than a loop.
            if not {dict, list}.isdisjoint(map(type, items)):
                level.extend(items)
    raise _too_deep(source)


def _too_deep(source: str) -> HarnessError:
    return HarnessError(f"{source} is nested over the limit of {MAX_NESTING} levels. Flatten it.")


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {quoted(key.value)} is repeated"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


# YAML 1.1 reads a learning rate of 2e-5 as text.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^\d+(\.\d*)?[eE][-+]?\d+$"), list("0123456789")
)


def read_yaml(path: Path) -> Any:
    text = decode(read_bytes(path, MAX_YAML_BYTES), str(path))
    try:
        value = yaml.load(text, _Loader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or error
        raise HarnessError(f"{path} is not valid YAML{place}: {problem}. Mend it.") from error
    except RecursionError as error:
        raise _too_deep(str(path)) from error
    _check_nesting(value, str(path))
    return value


def is_gzip(content: bytes) -> bool:
    return content.startswith(b"\x1f\x8b")


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def gunzip(content: bytes, source: str) -> bytes:
    """The one file in a .gz or a .tar.gz."""
    try:
        expanded = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_EXPANDED_BYTES + 1)
        if len(expanded) > MAX_EXPANDED_BYTES:
            raise _too_large(source)
        is_tar = expanded[257:262] == b"ustar"
        if not is_tar:
            return expanded
        with tarfile.open(fileobj=io.BytesIO(expanded)) as archive:
            files = [member for member in archive if member.isfile() and _is_content(member.name)]
    except (EOFError, OSError, tarfile.TarError, zlib.error) as error:
        raise damaged(source, "gzip file", error) from error
    if len(files) != 1:
        raise HarnessError(f"{source} holds {len(files)} files. Unpack it, and give one.")
    start = files[0].offset_data
    return expanded[start : start + files[0].size]


def open_zip(content: bytes, source: str) -> zipfile.ZipFile:
    """zipfile never yields more than a member's declared size, so the sizes can be trusted."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (NotImplementedError, ValueError, zipfile.BadZipFile) as error:
        raise damaged(source, "zip or xlsx file", error) from error
    members = archive.infolist()
    if len(members) > MAX_ZIP_MEMBERS or sum(m.file_size for m in members) > MAX_EXPANDED_BYTES:
        raise _too_large(source)
    return archive


def unzip(content: bytes, source: str) -> dict[str, bytes]:
    """The files in a zip, by name. Anything else, a workbook too, is its own only file."""
    if not is_zip(content):
        return {source: content}
    archive = open_zip(content, source)
    if "xl/workbook.xml" in archive.namelist():
        return {source: content}
    files = {}
    for member in archive.infolist():
        if not member.is_dir() and _is_content(member.filename):
            try:
                with archive.open(member) as stream:
                    files[f"{source}/{member.filename}"] = stream.read(member.file_size + 1)
            except (EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
                raise damaged(source, "zip file", error) from error
    if not files:
        raise HarnessError(f"{source} is an empty zip. Put the predictions in it.")
    return files


def _is_content(name: str) -> bool:
    """Not one of the hidden files that macOS adds to an archive."""
    return not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)


def _too_large(source: str) -> HarnessError:
    return HarnessError(
        f"{source} expands past the limit of {MAX_EXPANDED_BYTES // MEGABYTE} MB or "
        f"{MAX_ZIP_MEMBERS:,} files. Unpack it, and give only what is needed."
    )


def damaged(source: str, kind: str, error: Exception) -> HarnessError:
    return HarnessError(
        f"{source} is not a readable {kind} ({first_line(error)}). Save or download it again."
    )
