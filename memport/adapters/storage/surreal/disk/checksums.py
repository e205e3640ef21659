"""A file's CRC-32s, piece by piece. Beyond noticing damage, they locate a single flipped bit."""

from collections.abc import Iterator
from pathlib import Path

from attrs import frozen
from zlib_ng.zlib_ng import crc32

PIECE = 2**18
_POLYNOMIAL = 0xEDB88320


@frozen
class FileSum:
    """Covers the file's first `size` bytes, so it stays true of a file that grows."""

    size: int = 0
    crcs: tuple[int, ...] = ()

    def extended(self, path: Path) -> "FileSum":
        """Covers the whole file. What was covered is not read again, or damage there would be taken for the truth."""
        size, crcs = self.size, list(self.crcs)
        with path.open("rb") as file:
            file.seek(size)
            while piece := file.read(PIECE - size % PIECE):
                crcs.append(crc32(piece, crcs.pop() if size % PIECE else 0))
                size += len(piece)
        return FileSum(size, tuple(crcs))

    def bad_pieces(self, path: Path) -> Iterator[tuple[int, bytes, int]]:
        """Each piece that differs: its offset, its bytes, and the checksum that it should have."""
        with path.open("rb") as file:
            for offset, crc in zip(range(0, self.size, PIECE), self.crcs, strict=True):
                piece = file.read(min(PIECE, self.size - offset))
                if crc32(piece) != crc:
                    yield offset, piece, crc


def with_bit_restored(data: bytes, crc: int) -> bytes | None:
    """The data with the one bit flipped that gives it this checksum, if there is such a bit."""
    difference = crc32(data) ^ crc
    # What flipping a bit does to a CRC depends only on its distance from the end.
    effect = _POLYNOMIAL
    for distance in range(8 * len(data)):
        if effect == difference:
            restored = bytearray(data)
            restored[-1 - distance // 8] ^= 0x80 >> distance % 8
            return bytes(restored)
        effect = effect >> 1 ^ _POLYNOMIAL if effect & 1 else effect >> 1
    return None
