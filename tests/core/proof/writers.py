"""Image files from other projects' encoders. As in layouts.py, each writer takes pages."""
import io
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import tifffile
from astropy.io import fits as astropy_fits
from PIL import Image

import layouts


def written(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def pillow(pages, kind, mode=None, **options):
    """In the mode P, the samples index a grey ramp."""

    def picture(page):
        image = Image.fromarray(page[..., 0] if page.shape[2] == 1 else page, mode)
        if mode == "P":
            image.putpalette(np.arange(256, dtype="u1").repeat(3).tobytes())
        return image

    first, *others = map(picture, pages)
    more = dict(save_all=True, append_images=others) if others else {}
    return written(lambda stream: first.save(stream, kind, **more, **options))


def tiff(pages, bigtiff=False, byteorder="<", subifds=False, **options):
    def write(stream):
        with tifffile.TiffWriter(stream, bigtiff=bigtiff, byteorder=byteorder) as file:
            for number, page in enumerate(pages):
                planar = options.get("planarconfig") == "separate"
                data = (
                    page[..., 0]
                    if page.shape[2] == 1
                    else page.transpose(2, 0, 1)
                    if planar
                    else page
                )
                file.write(
                    data,
                    metadata=None,
                    subifds=len(pages) - 1 if subifds and number == 0 else None,
                    **options,
                )

    return written(write)


def npy(pages, order="C"):
    return written(lambda stream: np.save(stream, np.asarray(pages[0], order=order)))


def fits(pages, layout="cube", cards=(), tables=()):
    """The pages are the planes of one cube, or each an extension after an empty primary header."""
    planes = pages[:, ::-1].transpose(0, 3, 1, 2).copy()
    if layout == "cube":
        units = [astropy_fits.PrimaryHDU(planes.squeeze())]
    else:
        unit = astropy_fits.CompImageHDU if layout == "compressed" else astropy_fits.ImageHDU
        units = [astropy_fits.PrimaryHDU()] + [unit(page.squeeze()) for page in planes]
    units[0].header.update(cards)
    units += [astropy_fits.BinTableHDU(np.array(table, [("flux", "f4")])) for table in tables]
    return written(astropy_fits.HDUList(units).writeto)


def encoded(command, inputs, suffix):
    """Runs an encoder, where IN stands for the input files and OUT for its output."""
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{number}{suffix}" for number in range(len(inputs))]
        for name, data in zip(names, inputs):
            Path(folder, name).write_bytes(data)
        words = command.replace("IN", " ".join(names)).replace("OUT", "out").split()
        subprocess.run(words, cwd=folder, check=True, capture_output=True)
        return next(Path(folder).glob("out*")).read_bytes()


def pngs(pages, bits, shift=False):
    """A PNG file for each page. Encoders narrow 16 bits either by scaling or by a shift."""
    wide = pages.astype("u4") << 16 - bits if shift else np.round(pages * (65535 / (2**bits - 1)))
    return [
        layouts.png(page[None], 8 if bits == 8 else 16) for page in (pages if bits == 8 else wide)
    ]


def avif(pages, bits=8, flags=""):
    return encoded(
        f"avifenc --lossless --speed 10 --depth {bits} {flags} IN OUT.avif",
        pngs(pages, bits),
        ".png",
    )


def avif_pictures(pages):
    return encoded("heif-enc -L -o OUT.avif IN", pngs(pages, 8), ".png")


def heif(pages, bits):
    command = f"heif-enc -L -p chroma=444 --matrix_coefficients=0 -b {max(bits, 9)} -o OUT.heif IN"
    return encoded(command, pngs(pages, bits, shift=True), ".png")


def heif_keeps_deep_alpha():
    """Version 1.23 of the encoder garbles 16-bit grey with alpha."""
    return "version: 1.15." in subprocess.getoutput("heif-enc -h")


def jpeg_xl(pages, bits=8, duration=100):
    if pages.dtype.kind == "f":
        source, suffix = layouts.pfm(pages), ".pfm"
    elif len(pages) > 1:
        source, suffix = pillow(pages, "PNG", duration=duration), ".png"
    else:
        source, suffix = pngs(pages, bits)[0], ".png"
    depth = "" if pages.dtype.kind == "f" else f"--override_bitdepth={bits}"
    return encoded(f"cjxl -d 0 -e 1 --num_threads=0 {depth} IN OUT.jxl", [source], suffix)


def jpeg_2000(pages, bits):
    source = layouts.pnm(pages, bits)
    return encoded("opj_compress -n 2 -i IN -o OUT.jp2", [source.replace(b" ", b"\n", 1)], ".pnm")
