"""LZ4 blocks. Two libraries read and write the same ones: lz4 is quicker, but lacks Python 3.15."""

from collections.abc import Callable

compress: Callable[[bytes], bytes]
decompress: Callable[[bytes], bytes]
Damaged: type[Exception]

try:
    import lz4.block

    compress, decompress, Damaged = lz4.block.compress, lz4.block.decompress, lz4.block.LZ4BlockError
except ImportError:
    import cramjam

    Damaged = cramjam.DecompressionError

    def compress(plain: bytes) -> bytes:
        return bytes(cramjam.lz4.compress_block(plain))

    def decompress(packed: bytes) -> bytes:
        plain = bytes(cramjam.lz4.decompress_block(packed))
        if len(plain) != int.from_bytes(packed[:4], "little"):
            raise Damaged("The block is shorter than it says.")
        return plain
