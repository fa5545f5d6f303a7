"""Where input comes from: a path, standard input or an open file, as text that can be reread."""

import io
import os
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from math import inf
from pathlib import Path
from typing import IO, Any, TextIO, TypeAlias

from phylohac.errors import InputError, located
from phylohac.runtime.memory import require_memory

Origin: TypeAlias = "str | os.PathLike[str] | IO[Any] | Source"

HEAD_BYTES = 2**20
BYTES_BETWEEN_CHECKS = 2**24
SUSPECT_RATIO = 20
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
ZIP_SIGNATURE = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
BCF_SIGNATURE = b"BCF\x02"
BGZF_FIELD = b"\x06\0BC\x02\0"
BGZF_END = b"\x1b\0\x03" + bytes(9)
SAVE_AS_UTF8 = "this is not text in UTF-8, UTF-16 or the Windows encoding.\nSave it as UTF-8 text."


class Source:
    """One input, whatever its compression, encoding and line ends. A workbook reads as TSV."""

    def __init__(self, name: str, path: Path, cleanup: ExitStack) -> None:
        self.name = name
        self._stored = self._path = path
        self._cleanup = cleanup
        self.arrays: Path | None = None
        """The zip archive, if this is NumPy's .npz. Then there is no text."""
        start = self._start()
        if start.startswith(BCF_SIGNATURE):
            raise InputError(
                "this is BCF, the binary form of VCF.\n"
                "Convert it first: bcftools view -Oz -o calls.vcf.gz calls.bcf"
            )
        # A VCF packs very tightly, and its reader keeps none of the text.
        if len(start) == HEAD_BYTES and not start.startswith(b"##fileformat=VCF"):
            self._unpack_while_suspect()
        if _is_npz(start):
            with self._bytes() as stream, path.open("rb") as stored:
                is_packed = stored.read(4) != ZIP_SIGNATURE
                self.arrays = _rereadable(stream, cleanup) if is_packed else path
            self._encoding = "utf_8"
            return
        if start.startswith(WORKBOOK_SIGNATURES):
            from phylohac.formats.tables.workbook import copy_first_table

            self._path = _scratch_file(cleanup)
            copy_first_table(path, self._path)
            start = self._start()
        self._encoding = _encoding_of(start)

    @cached_property
    def head(self) -> str:
        """The first megabyte or so, which may end in the middle of a line."""
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    def open(self, errors: str = "strict") -> TextIO:
        """A fresh stream from the start, in which every line ends in a line feed."""
        return self._cleanup.enter_context(io.TextIOWrapper(self._bytes(), self._encoding, errors))

    def read(self) -> str:
        """The whole text."""
        return self.read_utf8().decode()

    def read_utf8(self) -> bytes:
        """The whole text, for a kernel to read."""
        require_memory(2 * self._path.stat().st_size, "reading this file", "Use a smaller file.")
        if not (text := b"".join(self.utf8_blocks(BYTES_BETWEEN_CHECKS))).isascii():
            text.decode()  # Refuses what is not UTF-8.
        return text

    def utf8_blocks(self, size: int, *, is_kept: bool = True) -> Iterator[bytes]:
        """What `open` gives, in UTF-8. A file in UTF-8 is not decoded, and so not checked.

        Unless the text `is_kept`, an archive may hold more of it than would fit in memory.
        """
        if self._encoding != "utf_8_sig":
            text = self.open()
            yield from iter(lambda: text.read(size).encode(), b"")
            return
        stream = self._cleanup.enter_context(self._bytes(is_kept))
        if stream.peek(3).startswith(BOM_UTF8):
            stream.read(3)
        while block := stream.read(size):
            if b"\r" in block:
                if block.endswith(b"\r") and stream.peek(1).startswith(b"\n"):
                    stream.read(1)
                block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            yield block

    def checksum(self) -> str:
        """The SHA-256 of the file as it is stored, in hexadecimal."""
        import hashlib

        with self._stored.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def companion(self, suffix: str) -> Path:
        """This file's path with `suffix` added, in place of any `.gz`. It may not exist."""
        return self._stored.with_name(self._stored.name.removesuffix(".gz") + suffix)

    def share_read(self) -> float:
        """How far the newest stream has come, from 0 to 1."""
        return self._newest.share_read()

    def lacks_its_end(self) -> bool:
        """bgzip ends with an empty block, since a file that is cut between blocks looks whole."""
        with self._stored.open("rb") as file:
            if file.read(16)[10:] != BGZF_FIELD:
                return False
            file.seek(-len(BGZF_END), os.SEEK_END)
            return file.read() != BGZF_END

    def _bytes(self, is_kept: bool = True) -> io.BufferedReader:
        if self.arrays:
            raise InputError(
                "this is a NumPy .npz, which is read only as a matrix of distances.\n"
                "Give a text file here, or leave out any --metric and --input-format."
            )
        self._newest = _Unpacked(self._path, is_kept)
        return io.BufferedReader(self._newest)

    def _start(self) -> bytes:
        with self._bytes() as stream:
            return stream.read(HEAD_BYTES)

    def _unpack_while_suspect(self) -> None:
        """Unpacking is much faster than parsing, so this refuses an endless archive early."""
        with self._bytes() as stream:
            is_suspect = bool(stream.read(HEAD_BYTES)) and self._newest.ratio() > 1
            while is_suspect and stream.read(BYTES_BETWEEN_CHECKS):
                is_suspect = self._newest.ratio() > SUSPECT_RATIO


class _Unpacked(io.RawIOBase):
    """A file's bytes. An archive stops once what it has given would not fit in memory again."""

    def __init__(self, path: Path, is_kept: bool) -> None:
        from xopen import xopen

        # Opened by number, the file has no extension that could belie its contents.
        self._file = os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb")
        self._stream: Any = xopen(self._file, "rb", threads=0)
        self._given = 0
        self._size = path.stat().st_size
        self._next_check = self._size + BYTES_BETWEEN_CHECKS if is_kept else inf

    def share_read(self) -> float:
        return 1.0 if self.closed else self._file.tell() / self._size

    def ratio(self) -> float:
        return self._given / max(1, self._file.tell())

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._stream.readinto(buffer)
        except MemoryError:
            raise
        except Exception as error:  # Each compression library has its own classes of error.
            raise InputError(f"the file is damaged or cut short ({error}).") from error
        self._given += count
        if self._given > self._next_check:
            self._next_check += BYTES_BETWEEN_CHECKS
            require_memory(self._given, "unpacking more of this archive", "Use a smaller file.")
        return count

    def close(self) -> None:
        self._stream.close()
        self._file.close()
        super().close()


@contextmanager
def open_source(origin: Origin, *, may_be_empty: bool = False) -> Iterator[Source]:
    """Open a path, "-" for standard input, or an open file. Errors inside are given its name."""
    if isinstance(origin, Source):
        with _blamed_on(origin.name):
            yield origin
        return
    name = _name_of(origin)
    with _blamed_on(name), ExitStack() as cleanup:
        try:
            source = Source(name, _rereadable(origin, cleanup), cleanup)
        except OSError as error:
            raise InputError(f"cannot read the file: {error.strerror or error}.") from error
        if (
            not (may_be_empty or source.arrays or source.head.strip())
            and len(source.head) < HEAD_BYTES
        ):
            raise InputError("the file is empty.")
        yield source


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    with located(name):
        try:
            yield
        except UnicodeError as error:
            raise InputError(SAVE_AS_UTF8) from error
        except MemoryError:
            raise InputError("this needs more memory than the process may use.") from None


def _name_of(origin: str | os.PathLike[str] | IO[Any]) -> str:
    if isinstance(origin, str | os.PathLike):
        return "standard input" if origin == "-" else os.fspath(origin)
    if not hasattr(origin, "read"):
        raise InputError(f"expected a path or an open file, not a {type(origin).__name__}.")
    name = getattr(origin, "name", None)
    return name if isinstance(name, str) else "the open file"


def _rereadable(origin: str | os.PathLike[str] | IO[Any], cleanup: ExitStack) -> Path:
    """The path of a regular file; what can be read only once is first copied into one."""
    if not isinstance(origin, str | os.PathLike):
        stream = origin
    elif origin == "-":
        stream = getattr(sys.stdin, "buffer", sys.stdin)
    elif Path(origin).is_file():
        return Path(origin)
    else:
        stream = cleanup.enter_context(Path(origin).open("rb"))  # noqa: SIM115
    copy = _scratch_file(cleanup)
    with copy.open("wb") as file:
        while piece := stream.read(HEAD_BYTES):
            file.write(piece.encode("utf-8") if isinstance(piece, str) else piece)
    return copy


def _scratch_file(cleanup: ExitStack) -> Path:
    from tempfile import TemporaryDirectory

    return Path(cleanup.enter_context(TemporaryDirectory(prefix="phylohac-"))) / "input"


def _is_npz(start: bytes) -> bool:
    """A workbook is a zip archive too, so the name of the first member tells."""
    name = start[30 : 30 + int.from_bytes(start[26:28], "little")]
    return start.startswith(ZIP_SIGNATURE) and name.endswith(b".npy")


def _encoding_of(start: bytes) -> str:
    from charset_normalizer import from_bytes

    if len(start) == HEAD_BYTES:  # End after two ASCII bytes, so that no character is split.
        whole = re.match(rb"(?s:..)*[\x00-\x7f]{2}", start[-4096:])
        start = start[:-4096] + (whole[0] if whole else b"")
    # Names are no language. Given more than a character of it to judge, the library can prefer
    # garbled UTF-8; this way its answer is the first encoding in which every byte is valid.
    best = from_bytes(start, steps=1, chunk_size=1, threshold=1e9, cp_isolation=ENCODINGS).best()
    if best is None or "\0" in str(best):
        raise InputError(SAVE_AS_UTF8)
    return "utf_8_sig" if best.encoding == "utf_8" else best.encoding
