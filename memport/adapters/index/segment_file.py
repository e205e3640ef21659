"""A segment's file: a mark, a CRC-32 of all that follows, the length of a JSON header, the header, and the arrays.

It is no stored format. A file that this code would not have written is ignored, and the segment is built again.
"""

import json
import mmap
import os
import struct
import sys
from pathlib import Path

import numpy as np
from attrs import asdict
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from zlib_ng.zlib_ng import crc32

from memport.adapters.index.columns import Arrays
from memport.adapters.index.segment import Stamp
from memport.adapters.system.files import atomic_write
from memport.ports import Head
from memport.ports.index import Lacking
from memport.ports.models import ModelId

# Its number goes up with any change to the header, or to what a segment's arrays hold.
_MARK = b"memport index 7\n"
_OPENING = struct.Struct(f"<{len(_MARK)}sIQ")
_ALIGNMENT = 64
_PIECE = 2**18


def write(path: Path, maker: str, stamp: Stamp, arrays: Arrays) -> None:
    """`maker` names what else the arrays depend on, such as the stemmer."""
    shapes = {name: {"dtype": dtype_to_descr(array.dtype), "shape": array.shape} for name, array in arrays.items()}
    header = json.dumps({"maker": f"{maker} {sys.byteorder}", "stamp": asdict(stamp), "arrays": shapes}).encode()
    checksum = 0
    with atomic_write(path) as file:
        file.write(bytes(_OPENING.size))
        for part in (memoryview(header), *(array.reshape(-1).view(np.uint8).data for array in arrays.values())):
            padding = bytes(-(file.tell() + len(part)) % _ALIGNMENT)
            checksum = crc32(padding, crc32(part, checksum))
            file.writelines([part, padding])
        file.seek(0)
        file.write(_OPENING.pack(_MARK, checksum, len(header)))


def read(path: Path, maker: str) -> tuple[Stamp, Arrays]:
    """Raises `OSError` or `ValueError` on any doubt."""
    with path.open("rb", buffering=0) as file:
        opening = file.read(_OPENING.size)
        if len(opening) < _OPENING.size or not opening.startswith(_MARK):
            raise ValueError("it is of another format")
        _, expected, length = _OPENING.unpack(opening)
        # Read, and not mapped: a bad sector is then an error, and the pages do not all become resident.
        checksum, piece = 0, memoryview(bytearray(_PIECE))
        while count := file.readinto(piece):
            checksum = crc32(piece[:count], checksum)
        if checksum != expected:
            raise ValueError("its checksum is wrong")
        file.seek(0)
        # Windows can neither replace nor delete a mapped file.
        data = file.readall() if os.name == "nt" else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    offset = _OPENING.size + length
    header = json.loads(data[_OPENING.size : offset])
    if header["maker"] != f"{maker} {sys.byteorder}":
        raise ValueError("it was made with other settings")
    stamp, arrays = header["stamp"], {}
    for name, own in header["arrays"].items():
        offset += -offset % _ALIGNMENT
        array = np.frombuffer(data, descr_to_dtype(own["dtype"]), int(np.prod(own["shape"])), offset)
        arrays[name] = array.reshape(own["shape"])
        offset += array.nbytes
    lacking = {record_id: Lacking(**fields) for record_id, fields in stamp["lacking"].items()}
    return Stamp(
        ModelId(**stamp["model"]), Head(**stamp["head"]), lacking, stamp["predecessors"], stamp["projects"]
    ), arrays
