"""A pass accounts for both files: for what their samples mean, and for what is not read."""
import struct
import unittest
import zlib
from functools import partial

import numpy as np
import tifffile

import layouts
import writers
from pairs import HEIGHT, WIDTH, compare, flipped, noise
from variants import BGRA


class Accounting(unittest.TestCase):
    def check(self, pairs, verdict, *options, says=None, where="reasons", **settings):
        """The reasons or notes must match `says`, or else the pair's name."""
        for name, result in compare(pairs, *options, **settings).items():
            with self.subTest(name):
                self.assertEqual(result["verdict"], verdict, result["reasons"])
                self.assertRegex(" ".join(result[where]), name if says is None else says)

    def test_what_samples_mean_fails_unless_samples_only(self):
        rgb, rgba, frames, floats = noise(3), noise(4), noise(1, 2), noise(3, kind="f4")
        exr = partial(layouts.exr, floats, "RGB")
        tiff = partial(writers.tiff, rgba, photometric="rgb")
        dds = partial(layouts.dds_masks, rgba, 4, BGRA, dxgi=87)

        def gdal(scale):
            return tiff(
                extratags=[
                    (
                        42112,
                        "s",
                        0,
                        f'<Item name="SCALE" sample="0" role="scale">{scale}</Item>',
                        True,
                    )
                ]
            )

        pairs = {
            "scale is 1 in the reference and 100": (layouts.pfm(floats), layouts.pfm(floats, 100)),
            "scale is 1 in the reference and 2": (
                writers.fits(rgb),
                writers.fits(rgb, cards=[("BSCALE", 2)]),
            ),
            "scale of band 1": (gdal(1), gdal(0.5)),
            "offset is 0": (writers.fits(rgb), writers.fits(rgb, cards=[("BZERO", 5)])),
            "BUNIT is Jy in": (
                writers.fits(rgb, cards=[("BUNIT", "Jy")]),
                writers.fits(rgb, cards=[("BUNIT", "K")]),
            ),
            "exposure is 1 .* 6": (
                layouts.radiance(rgb),
                layouts.radiance(rgb, "EXPOSURE=2\nEXPOSURE= 3\n"),
            ),
            "alpha is straight": (tiff(extrasamples=[2]), tiff(extrasamples=[1])),
            "alpha is premultiplied": (dds(alpha_mode=2), dds(alpha_mode=1)),
            "alpha is straight .* premultiplied": [
                layouts.targa(rgba, 4, BGRA, 8, kind) for kind in [3, 4]
            ],
            "display window": (exr(), exr(origin=4)),
            "view is left": [
                exr(attributes=[("view", "string", eye)]) for eye in [b"left", b"right"]
            ],
            "overscan is missing": (
                exr(margin=2, origin=-2),
                layouts.exr(floats[:, 2:-2, 2:-2], "RGB"),
            ),
            "duration of page 2 is 100 ms": [
                writers.pillow(frames, "GIF", duration=[50, last]) for last in [100, 110]
            ],
            "duration of page 1 is 33 ms": [
                writers.pillow(frames, "PNG", duration=ms) for ms in [33, 66]
            ],
            "duration of page 1 is 40 ms": (
                writers.pillow(frames, "WEBP", duration=40, lossless=True),
                writers.jpeg_xl(frames, duration=80),
            ),
            "duration of page 1 is 50 ms": [
                writers.avif(frames.repeat(3, 3), flags=f"--fps {n}") for n in [20, 10]
            ],
        }
        self.check(pairs, "fail")
        self.assertFalse(
            [
                name
                for name, result in compare(pairs).items()
                if result.get("suggestion") is not None
            ]
        )
        self.check(pairs, "pass", "--samples-only", where="notes")

    def test_tags_that_change_the_meaning_fail(self):
        grey, rgb, rgba = noise(1), noise(3), noise(4)
        inks = partial(writers.tiff, rgba, photometric="separated")
        jp2 = writers.encoded("opj_compress -n 2 -i IN -o OUT.jp2", [layouts.png(rgba)], ".png")
        alpha = jp2.index(b"cdef") + 27

        def no_data(value):
            return writers.tiff(grey, extratags=[(42113, "s", 0, value, True)])

        def imagej(*shape):
            stack = noise(1, 6).reshape(*shape, HEIGHT, WIDTH)
            return writers.written(lambda file: tifffile.imwrite(file, stack, imagej=True))

        pairs = {
            "blank value is none .* 7": [
                writers.fits(grey, cards=cards) for cards in [(), [("BLANK", 7)]]
            ],
            "blank value is 6 .* 7": [writers.fits(grey, cards=[("BLANK", n)]) for n in [6, 7]],
            "full scale is 32768": (
                writers.fits(grey.astype("i2")),
                writers.fits(grey.astype("f4") / 32768),
            ),
            "no-data value is 1 .* 2": (no_data("1"), no_data("2")),
            "no-data value is none": (writers.tiff(grey), no_data("0")),
            "encoding of Lab": [writers.tiff(rgb, photometric=kind) for kind in [9, 10]],
            "set of inks": (inks(), inks(extratags=[(332, "H", 1, 2, True)])),
            "slices and frames .*3x2x1": (imagej(2, 3), imagej(3, 2)),
            "maximum level is 100": (b"P5 1 1 100\n\1", b"P5 1 1 101\n\1"),
            "maximum level is 2": (b"P5 1 1 2\n\1", b"P5 1 1 255\n\x80"),
            "alpha is straight": (jp2, jp2[:alpha] + b"\2" + jp2[alpha:][1:]),
        }
        self.check(pairs, "fail")
        self.check(pairs, "pass", "--samples-only", where="notes")

    def test_ycbcr_that_clips_to_equal_rgb_fails(self):
        def planes(luma, chroma):
            return np.tile(np.array([luma, chroma, 128], "u1"), (1, HEIGHT, WIDTH, 1))

        def video(command, luma, blue=128):
            head = f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F1:1 C420jpeg XCOLORRANGE=LIMITED\nFRAME\n"
            data = bytes(np.repeat([luma] * 4 + [blue, 128], WIDTH * HEIGHT // 4).tolist())
            if "webp" in command:
                return writers.encoded(command, [data], ".yuv")
            return writers.encoded(command, [head.encode() + data], ".y4m")

        # Blue is clipped, and the changes in green are less than a level.
        jpeg = partial(writers.pillow, kind="JPEG", mode="YCbCr", quality=100)
        tiff = partial(writers.tiff, photometric="ycbcr", subsampling=(1, 1))
        pairs = {
            "JPEG": [jpeg(planes(255, blue)) for blue in [128, 129]],
            "TIFF": [tiff(planes(255, blue)) for blue in [128, 129]],
            "HEIF": [video("heif-enc -L -o OUT.heif IN", 255, blue) for blue in [128, 129]],
        }
        pairs["JPEG XL"] = [writers.encoded("cjxl IN OUT.jxl", [f], ".jpg") for f in pairs["JPEG"]]
        for command in [
            "avifenc --min 0 --max 0 --speed 10 IN OUT.avif",
            f"cwebp -q 100 -s {WIDTH} {HEIGHT} IN -o OUT.webp",
        ]:
            pairs[command] = [video(command, luma) for luma in [240, 250]]
        self.check(pairs, "fail", says="stored YCbCr samples differ")
        self.check(pairs, "pass", "--samples-only", says="stored YCbCr", where="notes")
        same = {
            "progressive": (jpeg(noise(3)), jpeg(noise(3), progressive=True)),
            "strips": (tiff(noise(3)), tiff(noise(3), rowsperstrip=4, compression="zlib")),
        }
        self.check(same, "pass", says="^$")

    def test_heif_items_that_no_library_reads_are_unproven(self):
        first, second = noise(1, 2), flipped(noise(1, 2), (1, 3, 3, 0))

        def with_last_item(pages, flags, kind):
            data = bytearray(writers.avif_pictures(pages))
            entry = data.rindex(b"infe")
            data[entry + 7], data[entry + 12:entry + 16] = flags, kind
            return bytes(data)

        kinds = {"hidden pictures": (1, b"av01"), "derived pictures": (0, b"sato"),
                 "laid over each other": (0, b"iovl")}
        self.check({name: [with_last_item(pages, *item) for pages in [first, second]]
                    for name, item in kinds.items()}, "error")

    def test_dpx_rows_may_be_padded(self):
        pairs = {}
        for channels, bits in [(1, 8), (3, 8), (1, 16), (3, 16), (3, 12)]:
            samples = noise(channels, kind="u1" if bits == 8 else "u2")[:, :3, :5]
            png = layouts.png(samples << 4 if bits == 12 else samples, 8 if bits == 8 else 16)
            for order, offset in [(">", 2048), ("<", 1664)]:
                pairs[channels, bits, offset] = (png, layouts.dpx(samples, bits, order, offset))
        self.check(pairs, "pass", says="^$")
        unclear = layouts.dpx(noise(3)[:, :, :5], 8) + b"\0"
        self.check({"fits neither padded nor unpadded": (unclear, unclear)}, "error")

    def test_text_that_is_not_utf8_is_hashed(self):
        dpx = layouts.dpx(noise(3), 8)
        pair = [dpx[:160] + text + dpx[162:] for text in ["é".encode(), b"\xe9a"]]
        (listed,) = compare({0: pair})[0]["metadata"]
        self.assertEqual(listed["reference"], "é")
        self.assertRegex(listed["test"], "2 bytes with the hash")

    def test_an_appended_picture_is_unproven(self):
        grey = noise(1)
        makers = {
            "SGI": partial(layouts.sgi, bits=8),
            "SGI files": partial(layouts.sgi, bits=8, runs=True),
            "GIF": partial(writers.pillow, kind="GIF"),
            "BMP": partial(writers.pillow, kind="BMP"),
            "BMP files": partial(layouts.bmp, bits=8, runs=True),
            "TGA": partial(writers.pillow, kind="TGA"),
            "TGA files": lambda pages: writers.pillow(pages, "TGA", compression="tga_rle")[:-26],
        }
        pairs = {
            name + ".* more pictures": (make(grey) * 2, make(grey) + make(grey ^ 1))
            for name, make in makers.items()
        }
        self.check(pairs, "error")

    def test_one_picture_is_equal_in_any_container(self):
        rgb, frames, wide = noise(3), noise(1, 2), noise(1, kind="u2", top=65535)
        opaque = np.concatenate([rgb, np.full_like(rgb[..., :1], 255)], 3)
        rgba = noise(4)
        large = np.zeros((1, 1024, 1024, 1), "f4")
        sparse = wide.copy()
        sparse[:, :, 16:] = 0
        tiles = iter([sparse[0, :, :16, 0], None])
        jpeg = writers.pillow(rgb, "JPEG")
        pairs = {
            "opaque alpha": [
                writers.tiff(opaque, photometric="rgb", extrasamples=[kind]) for kind in [1, 2]
            ],
            "rounded durations": [
                writers.pillow(frames, kind, duration=33) for kind in ["PNG", "GIF"]
            ],
            "unsigned FITS": (layouts.png(wide, 16), writers.fits(wide)),
            "64-bit FITS": (writers.fits(wide.astype("f8")), writers.fits(wide.astype("i8"))),
            "large FITS": (layouts.pfm(large), writers.fits(large)),
            "unpadded FITS": (layouts.png(rgb), writers.fits(rgb)[: 2880 + rgb.size]),
            "equal FITS tables": (
                writers.fits(rgb, tables=[[1]]),
                writers.fits(rgb, cards=[("A", 1)], tables=[[1]]),
            ),
            "JPEG padding": (jpeg, jpeg[:-2] + bytes(32) + jpeg[-2:] + bytes(9)),
            "BMP padding": (layouts.png(rgb), layouts.bmp(rgb, 32)),
            "sparse tiles": (
                layouts.png(sparse, 16),
                writers.written(
                    lambda file: tifffile.imwrite(
                        file, tiles, shape=(HEIGHT, WIDTH), dtype="u2", tile=(16, 16)
                    )
                ),
            ),
        }
        for turns in range(4):
            turned = np.rot90(rgba, turns, (1, 2))
            for flag, shown in [
                ("", turned),
                ("--imir 0", turned[:, ::-1]),
                ("--imir 1", turned[:, :, ::-1]),
            ]:
                pairs[f"AVIF {turns} {flag}"] = (
                    layouts.png(shown),
                    writers.avif(rgba, flags=f"--irot {turns} {flag}"),
                )
        self.check(pairs, "pass", says="^$")

    def test_overscan_is_a_page_of_its_own(self):
        floats = noise(3, kind="f4")
        write = partial(layouts.exr, names="RGB", margin=2, origin=-2)
        pairs = {
            place: (write(floats), write(flipped(floats, place)))
            for place in [(0, 0, 1, 2), (0, 5, 5, 0)]
        }
        for place, result in compare(pairs).items():
            self.assertEqual(
                (result["verdict"], result["differing"], result["compared"]),
                ("fail", 1, HEIGHT * WIDTH),
            )
        self.assertEqual(
            [result["verdict"] for result in compare(pairs, "--samples-only").values()],
            ["pass", "fail"],
        )

    def test_a_depth_map_is_a_page(self):
        """Each file's alpha plane is declared to be a depth map instead."""

        def heif(pages):
            return writers.heif(pages, 8).replace(b"auxid:1", b"auxid:2")

        def avif(pages):
            return writers.avif(pages).replace(b"auxiliary:alpha", b"auxiliary:depth")

        rgba = noise(4)
        pairs = {write: (write(rgba), write(flipped(rgba, (0, 3, 3, 3)))) for write in [heif, avif]}
        for result in compare(pairs).values():
            self.assertEqual(
                [page["differing"] for page in result["pages"]], [0, 1], result["reasons"]
            )

    def test_both_libraries_turn_a_deep_picture_alike(self):
        """A depth map sends an AVIF file to libheif, which also reads HEIF."""
        rgba = noise(4, kind="u2", top=1023)
        pairs = {}
        for turns in range(4):
            turned = writers.avif(rgba, 10, f"--irot {turns}")
            pairs[turns] = (turned, turned.replace(b"auxiliary:alpha", b"auxiliary:depth"))
        for result in compare(pairs, "--channel", "R").values():
            self.assertEqual(result["reasons"], ["Only the test has page 2."])

    def test_unproven_content_passes_only_with_equal_bytes(self):
        rgb, rgba, stack = noise(3), noise(4), noise(1, 3)
        jpeg, png = writers.pillow(rgb, "JPEG"), layouts.png(rgb)

        def imagej(pages):
            return writers.written(
                lambda file: tifffile.imwrite(file, pages[..., 0], imagej=True, truncate=True)
            )

        layered = layouts.photoshop(rgba, 8)
        pairs = {
            "FITS tables": (writers.fits(rgb, tables=[[1]]), writers.fits(rgb, tables=[[2]])),
            "ImageJ stacks": (imagej(stack), imagej(flipped(stack, (2, 0, 0, 0)))),
            "JPEG file's trailer": (jpeg + b"....ftypmp42 one", jpeg + b"....ftypmp42 two"),
            "TGA files with": [
                layouts.targa(bits, 2, [0x8000], 1) for bits in [stack & 1, stack & 0]
            ],
            "more pictures after their end": (png + png, png + layouts.png(rgba)),
            "Photoshop files with": (layered, layered + b"\0"),
        }
        self.check(pairs, "error")
        self.check({name: (files[0], files[0]) for name, files in pairs.items()}, "pass", says="^$")
        different = {"differ": (layered, layouts.photoshop(flipped(rgba, (0, 0, 0, 0)), 8))}
        self.check(different, "fail")
        self.check(different, "fail", "--per-channel", "G:abs=1")
        self.check(different, "error", "--max-differing", "100%", says="Photoshop")

    def test_rare_variants_are_refused_by_name(self):
        rgb = noise(3)
        png, bmp, jpeg = layouts.png(rgb), layouts.bmp(rgb, 24), writers.pillow(rgb, "JPEG")
        apple = b"CgBI\x50\0\x20\2"
        table = writers.astropy_fits.BinTableHDU(np.array([1], [("flux", "f4")]))
        files = {
            "CgBI": png[:8] + b"\0\0\0\4" + apple + struct.pack(">I", zlib.crc32(apple)) + png[8:],
            "BMP files with JPEG": bmp[:30] + b"\4" + bmp[31:],
            "DXGI format 103": layouts.dds_numbers(rgb, dxgi=103),
            "one 10-bit channel": layouts.dpx(noise(1), 10),
            "less than 2,048 bytes": layouts.dpx(noise(1)[:, :3, :6], 10, offset=1664),
            "FITS tables": writers.written(table.writeto),
            "more than 8 bits": jpeg.replace(b"\xff\xc0\0\x11\x08", b"\xff\xc1\0\x11\x0c"),
        }
        self.check(
            {name + ".* not supported": (file, file) for name, file in files.items()}, "error"
        )

    def test_metadata_is_listed_and_passes(self):
        rgb, floats = noise(3), noise(3, kind="f4")

        def jpeg(text):
            exif = writers.Image.Exif()
            exif[305] = text
            return writers.pillow(rgb, "JPEG", exif=exif)

        makers = {
            "Author": lambda text: layouts.png(
                rgb, chunks=[(b"zTXt", b"Author\0\0" + zlib.compress(text.encode()))]
            ),
            "owner": lambda text: layouts.exr(
                floats, "RGB", attributes=[("owner", "string", text.encode())]
            ),
            "Software": lambda text: writers.tiff(rgb, software=text),
            "OBSERVER": lambda text: writers.fits(rgb, cards=[("OBSERVER", text)]),
            "Exif Software": jpeg,
        }
        for name, result in compare(
            {name: (make("Ada"), make("Grace")) for name, make in makers.items()}
        ).items():
            self.assertEqual(result["verdict"], "pass")
            self.assertEqual(
                result["metadata"], [{"name": name, "reference": "Ada", "test": "Grace"}]
            )

    def test_colour_tags_are_judged_by_what_they_say(self):
        rgb, profile = noise(3), bytes(range(256)) * 300

        def png(kind, data):
            return layouts.png(rgb, chunks=[(kind, data)])

        same = {
            "codes": (png(b"sRGB", b"\0"), png(b"cICP", b"\1\x0d\0\1")),
            "profile": [writers.pillow(rgb, kind, icc_profile=profile) for kind in ["PNG", "JPEG"]],
        }
        self.check(same, "pass", "--abs", "255", where="notes", says="^$")
        self.check(
            {"primaries 12": (png(b"sRGB", b"\0"), png(b"cICP", b"\x0c\x0d\0\1"))},
            "pass",
            where="notes",
        )

    def test_a_huge_claim_takes_no_memory(self):
        rgb = noise(3)

        def patched(file, offset, layout, *values):
            end = offset + struct.calcsize(layout)
            return file[:offset] + struct.pack(layout, *values) + file[end:]

        def claims(side):
            cards = b"NAXIS1  = %20d" % side, b"NAXIS2  = %20d" % side
            return {
                "BMP": patched(layouts.bmp(rgb, 24), 18, "<ii", side, side),
                "BMP runs": patched(layouts.bmp(noise(1), 8, runs=True), 18, "<ii", side, side),
                "ICO": patched(layouts.ico(noise(4), 32), 26, "<ii", side, 2 * side),
                "DDS": patched(layouts.dds_numbers(noise(4), dxgi=28), 12, "<II", side, side),
                "DDS blocks": patched(
                    layouts.dds_numbers(noise(4), dxgi=98), 12, "<II", side, side
                ),
                "DDS layers": patched(
                    layouts.dds_numbers(noise(4), dxgi=28), 140, "<I", side * side
                ),
                "FITS": patched(
                    writers.fits(rgb), 240, "80s80s", *(card.ljust(80) for card in cards)
                ),
            }

        for side in [32_000, 60_000]:
            # Each claim exceeds the limit on memory, so allocating it would give another message.
            pairs = {name: (file, file) for name, file in claims(side).items()}
            self.check(pairs, "error", "--jobs", "1", says="truncated|too large", limit=1_000_000)
