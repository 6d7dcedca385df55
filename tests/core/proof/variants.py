"""The variants of each image format whose reading is proven."""
from dataclasses import dataclass, fields
from functools import partial
from typing import Callable, Optional, Sequence, Union

import numpy as np

import layouts
import writers


@dataclass
class Variant:
    format: str  # As `deltascope info` names it.
    name: str
    write: Callable
    channels: Sequence[str]
    # Of all channels or of each, or else a NumPy type.
    bits: Union[int, Sequence[int], str] = 8
    pages: int = 1
    # What one stored level is worth, unless levels are stretched to 8 or 16 bits.
    unit: Optional[float] = None
    # If set, samples are not stored one by one, and a change shows within a square this large.
    block: int = 0
    halving: bool = False  # Each page is half as large as the one before.
    footer: int = 0  # The file is whole without so many of its last bytes.


def variant(format, name, write, channels, bits=8, **options):
    """Options that are not fields of Variant go to the writer."""
    own = {
        field.name: options.pop(field.name) for field in fields(Variant) if field.name in options
    }
    return Variant(format, name, partial(write, **options), channels, bits, **own)


def at_depths(format, write, channel_sets, depths, name="", **options):
    return [
        variant(
            format,
            f"{name} {''.join(channels)} {bits}",
            partial(write, bits=bits),
            channels,
            bits,
            **options,
        )
        for channels in channel_sets
        for bits in depths
    ]


USUAL = ["Y", "YA", "RGB", "RGBA"]
BGRA = [0xFF0000, 0xFF00, 0xFF, 0xFF000000]
RGB10A2 = [0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000]
RGB565 = [0xF800, 0x7E0, 0x1F]
ARGB4 = [0xF00, 0xF0, 0xF, 0xF000]
EXR_LAYERS = ["R", "G", "B", "A", "Z", "diffuse.R", "diffuse.G"]
LAB_SIGNS = np.array([0, 128, 128], "u1")
BANDS = ["R", "G", "B", "channel3", "channel4"]


def pillow(format, name, channels, kind, mode=None, **options):
    return variant(format, name, partial(writers.pillow, kind=kind, mode=mode), channels, **options)


def bmp(name, channels, depths, size, **options):
    return variant("BMP", name, partial(layouts.bmp, bits=size), channels, depths, **options)


def jpeg(name, channels, kind="JPEG", **options):
    """Black and white, since JPEG's rounding loses a change of one level."""

    def write(pages, **settings):
        return writers.pillow(pages * 255, kind, quality=100, subsampling=0, **settings)

    return variant("JPEG", name, write, channels, 1, block=16, **options)


VARIANTS = [
    *at_depths("PNG", layouts.png, USUAL, [8, 16]),
    *at_depths("PNG", layouts.png, ["Y"], [1, 2, 4]),
    pillow("PNG", "palette", "Y", "PNG", "P"),
    pillow("PNG", "animated", "RGB", "PNG", pages=3),
    jpeg("grey", "Y"),
    jpeg("progressive", "RGB", progressive=True),
    jpeg("CMYK", "CMYK", mode="CMYK"),
    jpeg("multi-picture", "RGB", "MPO", pages=2),
    pillow("GIF", "interlaced", "Y", "GIF", "P"),
    pillow("GIF", "animated", "Y", "GIF", pages=3),
    pillow("WebP", "still", "RGBA", "WEBP", lossless=True, exact=True),
    pillow("WebP", "animated", "RGB", "WEBP", pages=3, lossless=True),
    *at_depths("PNM", layouts.pnm, ["Y", "RGB"], [8, 10, 16], pages=2),
    *at_depths("PNM", layouts.pam, ["RGBA"], [8, 16], kind="RGB_ALPHA"),
    *at_depths("PNM", layouts.pam, ["CMYK"], [8], kind="CMYK"),
    *at_depths("PNM", layouts.pam, ["CMYKA"], [16], kind="CMYK_ALPHA"),
    *[variant("PFM", channels, layouts.pfm, channels, "f4") for channels in ["Y", "RGB"]],
    *[
        variant("OpenEXR", f"{kind} {compression}", layouts.exr, EXR_LAYERS, kind,
                names=EXR_LAYERS, compression=compression)
        for kind in ["f2", "f4", "u4"]
        for compression in ["none", "ZIPS", "ZIP"]
    ],
    variant("OpenEXR", "parts", layouts.exr, "RGB", "f2", pages=3, names="RGB"),
    variant("OpenEXR", "dotted names", layouts.exr, "RGB", "f2", names=[".R", ".G", ".B"]),
    variant(
        "OpenEXR",
        "luminance and chroma",
        layouts.exr,
        ["Y", "RY", "BY"],
        "f2",
        block=2,
        names=["Y", "RY", "BY"],
    ),
    *[
        variant("TIFF", kind, writers.tiff, "RGB", kind, pages=2, photometric="rgb")
        for kind in ["u1", "i1", "u2", "i2", "u4", "i4", "f2", "f4", "f8"]
    ],
    variant(
        "TIFF",
        "planar tiles",
        writers.tiff,
        "RGBA",
        16,
        photometric="rgb",
        extrasamples=[2],
        tile=(16, 16),
        planarconfig="separate",
        compression="zlib",
        bigtiff=True,
        byteorder=">",
    ),
    pillow("TIFF", "palette", "Y", "TIFF", "P"),
    *[
        pillow("TIFF", packing, "RGB", "TIFF", compression=packing)
        for packing in ["tiff_lzw", "packbits"]
    ],
    variant(
        "TIFF", "fax", lambda pages: writers.pillow(pages > 0, "TIFF", compression="group4"), "Y", 1
    ),
    variant(
        "TIFF",
        "white is zero",
        lambda pages: writers.tiff(~pages, photometric="miniswhite"),
        "Y",
        16,
    ),
    variant(
        "TIFF",
        "YCbCr",
        lambda pages: writers.tiff(pages * 64 + 96, photometric="ycbcr", subsampling=(1, 1)),
        "RGB",
        1,
        block=1,
    ),
    variant("TIFF", "subdirectories", writers.tiff, "Y", pages=3, subifds=True),
    variant("TIFF", "extra band", writers.tiff, BANDS[:4], photometric="rgb", extrasamples=[0]),
    variant(
        "TIFF",
        "extra bands",
        writers.tiff,
        BANDS,
        photometric="rgb",
        extrasamples=[0, 0],
        planarconfig="contig",
    ),
    variant("TIFF", "CMYK", writers.tiff, "CMYK", photometric="separated"),
    variant(
        "TIFF", "Lab", lambda pages: writers.tiff(pages ^ LAB_SIGNS, photometric="cielab"), "Lab"
    ),
    *[bmp(f"palette {bits}", "Y", bits, bits) for bits in [1, 4, 8]],
    *[bmp(f"runs {bits}", "Y", bits, bits, runs=True) for bits in [4, 8]],
    bmp("555", "RGB", 5, 16),
    bmp("565", "RGB", [5, 6, 5], 16, masks=RGB565),
    bmp("4444", "RGBA", 4, 16, masks=ARGB4),
    bmp("24 from the top", "RGB", 8, 24, top_down=True),
    bmp("32 with padding", "RGB", 8, 32),
    bmp("32 with alpha", "RGBA", 8, 32),
    bmp("RGBA order", "RGBA", 8, 32, masks=[0xFF000000, 0xFF0000, 0xFF00, 0xFF]),
    bmp("10 bits", "RGBA", [10, 10, 10, 2], 32, masks=RGB10A2),
    variant("ICO", "PNG", layouts.ico, "RGBA", pages=2),
    variant("ICO", "32", partial(layouts.ico, bits=32), "RGBA", pages=2),
    variant("ICO", "24", partial(layouts.ico, bits=24), "RGBA", [8, 8, 8, 1]),
    variant("ICO", "palette", partial(layouts.ico, bits=4), "YA", [4, 1]),
    variant("DDS", "cube", layouts.dds_masks, "RGBA", pages=6, size=4, masks=BGRA, shape="cube"),
    variant(
        "DDS",
        "volume",
        layouts.dds_masks,
        "RGB",
        pages=3,
        size=3,
        masks=BGRA[:3],
        flags=0x40,
        shape="volume",
    ),
    variant("DDS", "array", layouts.dds_masks, "RGBA", pages=3, size=4, masks=BGRA, dxgi=87),
    variant("DDS", "cube array", layouts.dds_numbers, "Y", pages=12, dxgi=61, shape="cube"),
    variant("DDS", "mipmaps", layouts.dds_mipmaps, "RGBA", pages=3, halving=True),
    variant(
        "DDS", "10 bits", layouts.dds_masks, "RGBA", [10, 10, 10, 2], size=4, masks=RGB10A2, dxgi=24
    ),
    variant("DDS", "565", layouts.dds_masks, "RGB", [5, 6, 5], size=2, masks=RGB565, dxgi=85),
    variant(
        "DDS",
        "1555",
        layouts.dds_masks,
        "RGBA",
        [5, 5, 5, 1],
        size=2,
        masks=[0x7C00, 0x3E0, 31, 0x8000],
        dxgi=86,
    ),
    variant("DDS", "4444", layouts.dds_masks, "RGBA", 4, size=2, masks=ARGB4, dxgi=115),
    variant("DDS", "BGRX", layouts.dds_masks, "RGB", size=4, masks=BGRA[:3], dxgi=88),
    variant("DDS", "grey 16", layouts.dds_masks, "Y", 16, size=2, masks=[0xFFFF], flags=0x20000),
    variant(
        "DDS",
        "grey and alpha",
        layouts.dds_masks,
        "YA",
        size=2,
        masks=[0xFF, 0xFF00],
        flags=0x20001,
    ),
    *[pillow("DDS", f"Pillow {channels}", channels, "DDS") for channels in USUAL],
    variant("DDS", "Direct3D half", layouts.dds_numbers, "RGBA", "f2", code=b"q"),
    *[
        variant("DDS", f"DXGI {dxgi}", layouts.dds_numbers, channels, kind, dxgi=dxgi)
        for dxgi, channels, kind in [
            (2, "RGBA", "f4"),
            (6, "RGB", "f4"),
            (11, "RGBA", "u2"),
            (13, "RGBA", "i2"),
            (16, "RG", "f4"),
            (31, "RGBA", "i1"),
            (34, "RG", "f2"),
            (35, "RG", "u2"),
            (37, "RG", "i2"),
            (41, "Y", "f4"),
            (42, "Y", "u4"),
            (49, "RG", "u1"),
            (51, "RG", "i1"),
            (54, "Y", "f2"),
            (56, "Y", "u2"),
            (65, "A", "u1"),
        ]
    ],
    variant("DDS", "DXT1", layouts.dds_blocks, "Y", 1, block=1, kind="BC1", code=b"DXT1"),
    *[
        variant(
            "DDS",
            f"{kind} {dxgi}",
            layouts.dds_blocks,
            channels,
            1,
            pages=2,
            block=1,
            kind=kind,
            dxgi=dxgi,
        )
        for kind, channels, dxgi in [
            ("BC2", "YA", 74),
            ("BC3", "YA", 77),
            ("BC4", "Y", 80),
            ("BC5", "RG", 83),
            ("BC6H", "Y", 95),
            ("BC6H", "Y", 96),
            ("BC7", "Y", 98),
        ]
    ],
    *[
        variant("FITS", kind, writers.fits, "Y", kind, pages=2)
        for kind in ["u1", "i1", "u2", "i2", "u4", "i4", "f4", "f8"]
    ],
    *[
        variant("NPY", kind, writers.npy, "RGB", kind)
        for kind in ["u1", "i1", "u2", "i2", "u4", "i4", "f2", "f4", "f8"]
    ],
    variant("NPY", "column order", writers.npy, "RGBA", "u2", order="F"),
    variant("FITS", "colour", writers.fits, "RGB", "f4"),
    variant("FITS", "extensions", writers.fits, "Y", "i2", pages=3, layout="extensions"),
    variant("FITS", "compressed", writers.fits, "Y", "i2", pages=2, layout="compressed"),
    *at_depths("AVIF", writers.avif, ["RGBA"], [8, 10, 12]),
    *at_depths("AVIF", writers.avif, ["RGB"], [8], "animated", pages=3),
    variant("AVIF", "several", writers.avif_pictures, "Y", pages=2),
    *at_depths("HEIF", writers.heif, ["Y"], [8, 10]),
    *at_depths("HEIF", writers.heif, ["YA"], [8, 10] if writers.heif_keeps_deep_alpha() else [8]),
    *at_depths("HEIF", writers.heif, ["Y"], [8], "several", pages=2),
    # The encoder rounds colours on their way to YCbCr, so these change by a whole range.
    variant("HEIF", "colour", lambda pages: writers.heif(pages * 255, 8), "RGBA", 1, block=1),
    *at_depths("JPEG XL", writers.jpeg_xl, ["YA", "RGBA"], [8]),
    *at_depths("JPEG XL", writers.jpeg_xl, ["Y", "RGB"], [10, 16]),
    variant("JPEG XL", "float", writers.jpeg_xl, "RGB", "f4"),
    variant("JPEG XL", "animated", writers.jpeg_xl, "RGB", pages=3),
    *[
        pillow("TGA", f"{channels} {packing}", channels, "TGA", compression=packing)
        for channels in USUAL
        for packing in [None, "tga_rle"]
    ],
    pillow("TGA", "palette", "Y", "TGA", "P"),
    variant("TGA", "555", layouts.targa, "RGB", 5, size=2, masks=[0x7C00, 0x3E0, 0x1F]),
    variant("TGA", "unstated alpha", layouts.targa, "RGBA", size=4, masks=BGRA),
    *[
        variant(
            "TGA",
            f"alpha type {kind}",
            layouts.targa,
            "RGBA",
            size=4,
            masks=BGRA,
            alpha_bits=8,
            alpha_type=kind,
            footer=521,
        )
        for kind in range(4)
    ],
    variant("Radiance HDR", "runs", layouts.radiance, "RGB", unit=1 / 256),
    *at_depths("DPX", layouts.dpx, ["RGB", "RGBA"], [8, 10, 16]),
    *at_depths("DPX", layouts.dpx, ["Y", "RGB", "RGBA"], [12], unit=16),
    *at_depths("DPX", layouts.dpx, ["Y"], [8, 16]),
    *at_depths("DPX", layouts.dpx, ["RGB"], [10, 16], "little-endian", order="<"),
    variant("Cineon", "RGB 10", layouts.cineon, "RGB", 10),
    *[pillow("JPEG 2000", channels, channels, "JPEG2000") for channels in ["Y", "RGB", "RGBA"]],
    *at_depths("JPEG 2000", writers.jpeg_2000, ["Y", "RGB"], [10, 12, 16]),
    *at_depths("Photoshop", layouts.photoshop, ["RGB"], [8, 16]),
    *at_depths("Photoshop", layouts.photoshop, ["Y", "RGB"], [8], "runs", runs=True),
    *at_depths("SGI", layouts.sgi, ["Y", "RGBA"], [8, 16]),
    *at_depths("SGI", layouts.sgi, ["RGB"], [8, 16], "runs", runs=True),
]
