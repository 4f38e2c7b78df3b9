"""Reads R data frames, with a fast path for repeated strings."""

import bz2
import gzip
import lzma
import re
import struct
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import rdata
from rdata.parser import DEFAULT_ALTREP_MAP, RObject, RObjectType
from rdata.parser._xdr import ParserXDR

FLAGS_AND_LENGTH = struct.Struct(">ii")
OPENERS_BY_SIGNATURE = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
XDR_HEADER_PATTERN = re.compile(rb"(?P<workspace>RDX[23]\n)?X\n")
STRING_TYPE = RObjectType.CHAR.value


class _StringCachingParser(ParserXDR):
    """A parser that caches strings. SAP's trials have two million strings, few of which are distinct."""

    def __init__(self, data: memoryview, **options: Any) -> None:
        super().__init__(data, **options)
        self.data = data
        self.string_cache: dict[bytes, RObject] = {}

    def parse_R_object(self, *arguments: Any, **options: Any) -> RObject:
        start = self.file.tell()
        # An object's fourth byte is its type. A missing string's length is -1.
        if self.data[start + 3] != STRING_TYPE:
            return super().parse_R_object(*arguments, **options)
        _, length = FLAGS_AND_LENGTH.unpack_from(self.data, start)
        serialized = self.file.read(FLAGS_AND_LENGTH.size + max(length, 0))
        if serialized not in self.string_cache:
            self.file.seek(start)
            self.string_cache[serialized] = super().parse_R_object(*arguments, **options)
        return self.string_cache[serialized]


def read_rds(path: Path, columns: Sequence[str] | None = None) -> pl.DataFrame:
    """Read the data frame in an .rds file. `columns` selects columns, and defaults to all."""
    (convert_frame,) = parse_data_frames(path).values()
    return convert_frame(columns)


def parse_data_frames(path: Path, max_bytes: int = -1) -> Mapping[str, Callable[..., pl.DataFrame]]:
    """Return a converter to Polars for each data frame in `path`, by name. An .rds file's name is "".

    A converter takes the columns to convert, or None for all. Raise ValueError if the file has no data frame,
    is not in XDR format, or decompresses to more than `max_bytes`, where -1 means no limit.
    """
    with path.open("rb") as file:
        opener: Any = OPENERS_BY_SIGNATURE.get(file.read(2), open)
    with opener(path, "rb") as file:
        data = file.read(max_bytes)
        if file.read(1):
            raise ValueError(f"the decompressed size exceeds {max_bytes:,} bytes")
    if not (header := XDR_HEADER_PATTERN.match(data)):
        raise ValueError("the file is not in XDR format, which R writes by default")
    parser = _StringCachingParser(
        memoryview(data)[header.end() :], expand_altrep=True, altrep_constructor_dict=DEFAULT_ALTREP_MAP
    )
    r_object: Any = parser.parse_all().object
    objects = {} if header["workspace"] else {"": r_object}
    while header["workspace"] and r_object.info.type == RObjectType.LIST:
        name = _convert_object(r_object.tag.referenced_object or r_object.tag)
        objects[str(name)], r_object = r_object.value
    converters = {
        name: partial(_convert_data_frame, value) for name, value in objects.items() if _is_data_frame(value)
    }
    if not converters:
        raise ValueError("the file has no data frame")
    return converters


def _is_data_frame(r_object: Any) -> bool:
    is_list = r_object.info.type == RObjectType.VEC and r_object.attributes
    return bool(is_list) and "data.frame" in _get_attribute(r_object, "class")


def _get_attribute(r_object: Any, name: str) -> Any:
    """Convert only the attribute `name`, since a fitted model's other attributes may hold environments."""
    pairlist = r_object.attributes
    while pairlist.info.type == RObjectType.LIST:
        if _convert_object(pairlist.tag.referenced_object or pairlist.tag) == name:
            return _convert_object(pairlist.value[0])
        pairlist = pairlist.value[1]
    return ()


def _convert_data_frame(r_object: Any, columns: Sequence[str] | None = None) -> pl.DataFrame:
    vectors = dict(zip(map(str, _get_attribute(r_object, "names")), r_object.value, strict=True))
    arrays = {name: _convert_object(vectors[name]) for name in columns or vectors}
    # R's scale() returns a matrix with one column.
    flat_arrays = {
        name: values[:, 0] if np.shape(values)[1:] == (1,) else values for name, values in arrays.items()
    }
    return pl.from_pandas(pd.DataFrame({name: pd.Series(values) for name, values in flat_arrays.items()}))


def _convert_object(r_object: Any) -> Any:
    # rdata warns of each class that it has no counterpart for, and returns the underlying values.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return rdata.conversion.SimpleConverter(default_encoding="utf-8").convert(r_object)
