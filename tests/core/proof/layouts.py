"""Image files laid out from their formats' documents, sharing no code with the readers.

Each writer takes an array of pages x rows x columns x channels and returns the file's bytes.
"""
import struct
import zlib

import numpy as np


def pack_bits(row, bits):
    """Numbers of fewer than 8 bits, the first one in the highest bits of its byte."""
    return np.packbits(np.unpackbits(row.astype("u1").reshape(-1, 1), axis=1)[:, -bits:]).tobytes()


def pack_masks(page, masks, size):
    """Little-endian pixels of `size` bytes, as rows of bytes."""
    words = sum(
        page[..., c].astype("<u8") * np.uint64(mask & -mask) for c, mask in enumerate(masks)
    )
    return words.astype("<u8")[..., None].view("u1")[..., :size].reshape(len(page), -1)


def padded(rows):
    return b"".join(bytes(row) + bytes(-len(row) % 4) for row in rows)


def png(pages, bits=8, chunks=()):
    _, height, width, channels = pages.shape
    rows = [
        pack_bits(row, bits) if bits < 8 else row.astype(f">u{bits // 8}").tobytes()
        for row in pages[0]
    ]
    header = struct.pack(">IIBB3x", width, height, bits, [0, 4, 2, 6][channels - 1])
    data = zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in [(b"IHDR", header), *chunks, (b"IDAT", data), (b"IEND", b"")]
    )


def pam(pages, bits, kind):
    _, height, width, depth = pages.shape
    header = f"P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {depth}\n"
    header += f"MAXVAL {2**bits - 1}\nTUPLTYPE {kind}\nENDHDR\n"
    return b"".join(
        header.encode() + page.astype(">u2" if bits > 8 else "u1").tobytes() for page in pages
    )


def pnm(pages, bits):
    _, height, width, channels = pages.shape
    header = f"P{5 if channels == 1 else 6} {width} {height} {2**bits - 1}\n".encode()
    return b"".join(header + page.astype(">u2" if bits > 8 else "u1").tobytes() for page in pages)


def pfm(pages, scale=1):
    _, height, width, channels = pages.shape
    header = f"P{'f' if channels == 1 else 'F'}\n{width} {height}\n{-scale}\n"
    return header.encode() + pages[0, ::-1].astype("<f4").tobytes()


def bitmap(page, bits, masks=(), runs=False, top_down=False, icon=False):
    """A bitmap's header, with a grey ramp for a palette up to 8 bits, and its pixels."""
    height, width, _ = page.shape
    rows = page if top_down else page[::-1]
    packing, extra = 0, b""
    if bits <= 8:
        extra = b"".join(
            bytes([index * 255 // (2**bits - 1)] * 3 + [0]) for index in range(2**bits)
        )
        data = padded(pack_bits(row, bits) for row in rows)
    else:
        usual = (
            [0x7C00, 0x3E0, 0x1F]
            if bits == 16
            else [0xFF0000, 0xFF00, 0xFF, 0xFF000000][: page.shape[2]]
        )
        data = padded(pack_masks(rows, masks or usual, bits // 8))
    if runs:
        # Each row is a run of one pixel, then the others as they are.
        packing, literals = {8: 1, 4: 2}[bits], [pack_bits(row[1:], bits) for row in rows]
        data = (
            b"".join(
                b"\1"
                + pack_bits(row[:1], bits)
                + bytes([0, width - 1])
                + rest
                + bytes(len(rest) % 2 + 2)
                for row, rest in zip(rows, literals)
            )[:-1]
            + b"\1"
        )
    if masks:
        packing, extra = 3, struct.pack(f"<{len(masks)}I", *masks) + bytes(
            52 if len(masks) == 4 else 0
        )
    stated_height = 2 * height if icon else -height if top_down else height
    header = struct.pack(
        "<IiiHHI20x", 108 if len(masks) == 4 else 40, width, stated_height, 1, bits, packing
    )
    return header + extra, data


def bmp(pages, bits, **options):
    header, data = bitmap(pages[0], bits, **options)
    return b"BM" + struct.pack("<I4xI", 14 + len(header + data), 14 + len(header)) + header + data


def ico(pages, bits=None):
    """Without `bits` the pictures are PNG. Below 32 bits the last channel is the mask."""

    def picture(page):
        if not bits:
            return png(page[None])
        mask = padded(pack_bits(row[:, -1] == 0, 1) for row in page[::-1])
        return b"".join(bitmap(page if bits == 32 else page[..., :-1], bits, icon=True)) + mask

    pictures = [picture(page) for page in pages]
    offsets = np.cumsum([6 + 16 * len(pages)] + [len(data) for data in pictures])
    entries = [
        struct.pack(
            "<BBxxHHII",
            pages.shape[2] % 256,
            pages.shape[1] % 256,
            1,
            bits or 32,
            len(data),
            offset,
        )
        for data, offset in zip(pictures, offsets)
    ]
    return struct.pack("<3H", 0, 1, len(pages)) + b"".join(entries + pictures)


def dds_header(
    pages, flags=4, code=b"DX10", bits=0, masks=(), dxgi=0, shape="array", levels=1, alpha_mode=0
):
    count, height, width, _ = pages.shape
    header = b"DDS " + struct.pack(
        "<7I44xII4s7I12x",
        124,
        0x1007,
        height,
        width,
        0,
        count if shape == "volume" else 0,
        levels,
        32,
        flags,
        code,
        bits,
        *(list(masks) + [0] * 4)[:4],
        0x1000,
        {"cube": 0xFE00, "volume": 0x200000}.get(shape, 0),
    )
    if code != b"DX10":
        return header
    layers = {"array": count // levels, "cube": count // 6, "volume": 1}[shape]
    return header + struct.pack(
        "<5I", dxgi, 4 if shape == "volume" else 3, 4 * (shape == "cube"), layers, alpha_mode
    )


def dds_masks(pages, size, masks, flags=0x41, **options):
    """With `dxgi` the header names the format, and otherwise it holds the masks."""
    stated = [masks[0], 0, 0, masks[1]] if flags == 0x20001 else masks
    plain = {} if "dxgi" in options else dict(flags=flags, code=b"", bits=8 * size, masks=stated)
    return dds_header(pages, **plain, **options) + b"".join(
        pack_masks(page, masks, size).tobytes() for page in pages
    )


def dds_numbers(pages, **options):
    return dds_header(pages, **options) + pages.tobytes()


def dds_mipmaps(pages):
    """Page N fills level N, so only its top-left part is stored."""
    levels = [
        page[: pages.shape[1] >> level, : pages.shape[2] >> level]
        for level, page in enumerate(pages)
    ]
    return dds_header(pages, dxgi=28, levels=len(pages)) + b"".join(
        level.astype("u1").tobytes() for level in levels
    )


def dds_blocks(pages, kind, **options):
    """Blocks of two colours. Each sample, 0 or 1, is its pixel's index between them."""

    def indices(block, width, anchored=False):
        number = sum(int(bit) << width * i for i, bit in enumerate(block.flat))
        return number & 1 | number >> width << width - 1 if anchored else number

    def colours(block):
        return struct.pack("<HHI", 0xFFFF, 0, indices(block, 2))

    def levels(block):
        return b"\xff\0" + indices(block, 3).to_bytes(6, "little")

    encode = {
        "BC1": lambda b: colours(b),
        "BC2": lambda b: indices(b[..., 1], 4).to_bytes(8, "little") + colours(b[..., 0]),
        "BC3": lambda b: levels(b[..., 1]) + colours(b[..., 0]),
        "BC4": lambda b: levels(b),
        "BC5": lambda b: levels(b[..., 0]) + levels(b[..., 1]),
        # One pair of end points and indices of 4 bits, of which the first has only 3.
        "BC6H": lambda b: (3 | 0x1FF << 35 | indices(b, 4, True) << 65).to_bytes(16, "little"),
        "BC7": lambda b: (64 | 0x7F << 14 | indices(b, 4, True) << 65).to_bytes(16, "little"),
    }[kind]
    return dds_header(pages, **options) + b"".join(
        encode(page[y:, x:][:4, :4])
        for page in pages
        for y in range(0, pages.shape[1], 4)
        for x in range(0, pages.shape[2], 4)
    )


def exr_zipped(data):
    """Low bytes before high ones, as steps, deflated. Or as it is, if that is no longer."""
    sorted_bytes = np.frombuffer(data[::2] + data[1::2], "u1")
    packed = zlib.compress((np.diff(sorted_bytes, prepend=128) + 128).astype("u1").tobytes())
    return min(data, packed, key=len)


def exr(pages, names, margin=0, origin=0, attributes=(), compression="none"):
    """With a part for each page, and `margin` pixels of overscan all round."""
    code, block = {"none": (0, 1), "ZIPS": (2, 1), "ZIP": (3, 16)}[compression]
    count, height, width, _ = pages.shape
    kind = {"uint32": 0, "float16": 1, "float32": 2}[pages.dtype.name]
    channels = [
        (name, names.index(name), 2 if name in ("RY", "BY") else 1) for name in sorted(names)
    ]

    def box(inset):
        return struct.pack(
            "<4i",
            origin + inset,
            origin + inset,
            origin + width - 1 - inset,
            origin + height - 1 - inset,
        )

    def header(part):
        listed = b"".join(
            name.encode() + struct.pack("<xi4xii", kind, step, step) for name, _, step in channels
        )
        fields = [
            ("channels", "chlist", listed + b"\0"),
            ("compression", "compression", bytes([code])),
            ("dataWindow", "box2i", box(0)),
            ("displayWindow", "box2i", box(margin)),
            ("lineOrder", "lineOrder", b"\0"),
            ("pixelAspectRatio", "float", struct.pack("<f", 1)),
            ("screenWindowCenter", "v2f", bytes(8)),
            ("screenWindowWidth", "float", struct.pack("<f", 1)),
        ]
        if count > 1:
            fields += [
                ("name", "string", b"part%d" % part),
                ("type", "string", b"scanlineimage"),
                ("chunkCount", "int", struct.pack("<i", -(-height // block))),
            ]
        return (
            b"".join(
                f"{name}\0{of}\0".encode() + struct.pack("<i", len(value)) + value
                for name, of, value in fields + list(attributes)
            )
            + b"\0"
        )

    def chunk(part, top):
        data = b"".join(
            pages[part, y, ::step, c].tobytes()
            for y in range(top, min(top + block, height))
            for _, c, step in channels
            if y % step == 0
        )
        data = exr_zipped(data) if code else data
        place = struct.pack("<i", part) * (count > 1) + struct.pack("<i", origin + top)
        return place + struct.pack("<i", len(data)) + data

    start = (
        b"v/1\1" + struct.pack("<I", 2 | 0x1000 * (count > 1)) + b"".join(map(header, range(count)))
    )
    start += b"\0" * (count > 1)
    lines = [chunk(part, top) for part in range(count) for top in range(0, height, block)]
    offsets = np.cumsum([len(start) + 8 * len(lines)] + [len(data) for data in lines[:-1]])
    return start + offsets.astype("<u8").tobytes() + b"".join(lines)


def film_rows(page, bits, order):
    """Three samples of 10 bits fill the top of 32, and one of 12 the top of 16."""
    rows = page.reshape(len(page), -1).astype("u4")
    if bits != 10:
        return padded(
            (row << (bits == 12) * 4).astype(f"{order}u{(bits + 7) // 8}").tobytes() for row in rows
        )
    rows = np.pad(rows, [(0, 0), (0, -rows.shape[1] % 3)])
    return (
        (rows[:, ::3] << 22 | rows[:, 1::3] << 12 | rows[:, 2::3] << 2)
        .astype(f"{order}u4")
        .tobytes()
    )


def dpx(pages, bits, order=">", offset=2048):
    _, height, width, channels = pages.shape
    data, header = film_rows(pages[0], bits, order), bytearray(offset)
    struct.pack_into(f"{order}II8sI", header, 0, 0x53445058, offset, b"V2.0", offset + len(data))
    struct.pack_into(f"{order}HHII", header, 768, 0, 1, width, height)
    struct.pack_into(
        f"{order}4BHHI",
        header,
        800,
        {1: 6, 3: 50, 4: 51}[channels],
        2,
        2,
        bits,
        bits in (10, 12),
        0,
        offset,
    )
    return bytes(header) + data


def cineon(pages):
    _, height, width, channels = pages.shape
    data, header = film_rows(pages[0], 10, ">"), bytearray(2048)
    struct.pack_into(">6I8s", header, 0, 0x802A5FD7, 2048, 1024, 1024, 0, 2048 + len(data), b"V4.5")
    header[193] = channels
    for c in range(channels):
        struct.pack_into(">BBBxII", header, 196 + 28 * c, 0, c + 1, 10, width, height)
    header[681] = 5
    return bytes(header) + data


def targa(pages, size, masks, alpha_bits=0, alpha_type=None):
    _, height, width, _ = pages.shape
    file = (
        struct.pack("<xxB9xHHBB", 2, width, height, 8 * size, alpha_bits)
        + pack_masks(pages[0, ::-1], masks, size).tobytes()
    )
    if alpha_type is None:
        return file
    return file + struct.pack("<H492xBI4x", 495, alpha_type, len(file)) + b"TRUEVISION-XFILE.\0"


def radiance(pages, lines=""):
    """Samples of 8 bits share one exponent, which makes each a multiple of 1/256."""
    _, height, width, _ = pages.shape
    rgbe = np.dstack([pages[0], np.full((height, width), 128)]).astype("u1")
    rows = [
        struct.pack(">BBH", 2, 2, width)
        + b"".join(bytes([width]) + plane.tobytes() for plane in row.T)
        for row in rgbe
    ]
    return (
        f"#?RADIANCE\n{lines}FORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode()
        + b"".join(rows)
    )


def sgi(pages, bits, runs=False):
    _, height, width, channels = pages.shape
    sample = f">u{bits // 8}"
    header = struct.pack(
        ">HBB4HII",
        474,
        runs,
        bits // 8,
        2 + (channels > 1),
        width,
        height,
        channels,
        0,
        2**bits - 1,
    )
    rows = pages[0, ::-1].transpose(2, 0, 1).reshape(-1, width)
    if not runs:
        return header.ljust(512, b"\0") + rows.astype(sample).tobytes()
    rows = np.pad(rows, [(0, 0), (1, 1)], constant_values=(0x80 | width, 0)).astype(sample)
    table = [512 + 8 * len(rows) + i * rows[0].nbytes for i in range(len(rows))] + [
        rows[0].nbytes
    ] * len(rows)
    return header.ljust(512, b"\0") + np.array(table, ">u4").tobytes() + rows.tobytes()


def photoshop(pages, bits, runs=False):
    _, height, width, channels = pages.shape
    header = b"8BPS" + struct.pack(
        ">H6xHIIHH12xH", 1, channels, height, width, bits, min(channels, 3), runs
    )
    rows = [
        row.astype(f">u{bits // 8}").tobytes()
        for row in pages[0].transpose(2, 0, 1).reshape(-1, width)
    ]
    if runs:
        rows = [struct.pack(">H", len(row) + 1) for row in rows] + [
            bytes([len(row) - 1]) + row for row in rows
        ]
    return header + b"".join(rows)
