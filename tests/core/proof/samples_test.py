"""Proves that each image reader reads every sample."""
import re
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import layouts
import writers
from pairs import HEIGHT, PROGRAM, WIDTH, compare, flipped
from variants import USUAL, VARIANTS


def depths_of(variant):
    return np.broadcast_to(variant.bits, len(variant.channels))


def samples_of(variant):
    shape, random = (variant.pages, HEIGHT, WIDTH, len(variant.channels)), np.random.default_rng(1)
    if not isinstance(variant.bits, str):
        return random.integers(0, 2 ** depths_of(variant), shape).astype(
            "u1" if max(depths_of(variant)) <= 8 else "u2"
        )
    if variant.bits.startswith("f"):
        return random.uniform(-2, 2, shape).astype(variant.bits)
    limits = np.iinfo(variant.bits)
    return random.integers(limits.min, limits.max, shape, variant.bits, endpoint=True)


def as_read(variant, samples):
    """The values that the program should hold for these samples."""
    if isinstance(variant.bits, str) or variant.unit:
        return samples.astype(float) * (variant.unit or 1)
    return np.floor(
        samples * (float(np.iinfo(samples.dtype).max) / (2 ** depths_of(variant) - 1)) + 0.5
    )


def slack_of(variant):
    """Libraries differ by a level in how they stretch 5, 10 or 12 bits."""
    return 1 if variant.bits in (5, 10, 12) else 0


def plain_tiff(variant):
    """The variant's picture, with the values that the program should hold."""
    samples = samples_of(variant)
    values = as_read(variant, samples).astype("f4" if (variant.unit or 1) < 1 else samples.dtype)
    return writers.tiff(
        values,
        photometric="rgb" if "R" in variant.channels else "minisblack",
        planarconfig="contig",
        extrasamples=[2] * ("A" in variant.channels),
    )


def places_of(variant):
    """As (page, y, x, channel): the first and last samples, and one in each channel and page."""
    last, channels = variant.pages - 1, len(variant.channels)
    shift = last if variant.halving else 0
    step = 2 if variant.block == 2 else 1
    return [
        (0, 0, 0, 0),
        (last, (HEIGHT >> shift) - step, (WIDTH >> shift) - step, channels - 1),
        *[(0, 6, 2 * channel, channel) for channel in range(1, channels - 1)],
        *[(page, 2, 3, 0) for page in range(1, last)],
    ]


def pairs_of(variant):
    samples = samples_of(variant)
    whole = variant.write(samples)
    content = len(whole.rstrip(b"\0")) - variant.footer
    pairs = {place: (whole, variant.write(flipped(samples, place))) for place in places_of(variant)}
    # Both cuts fall within the samples, and not in padding.
    pairs.update(
        {f"cut at {end}": (whole, whole[:end]) for end in [content // 2 + 1, content - 40]}
    )
    return pairs


class EverySample(unittest.TestCase):
    def test_every_format_has_variants(self):
        info = subprocess.run([PROGRAM, "info"], check=True, capture_output=True, text=True).stdout
        self.assertEqual(
            set(re.search("Image formats +(.*)", info)[1].split(", ")), {v.format for v in VARIANTS}
        )

    def test_a_changed_bit_is_caught_and_a_cut_file_is_refused(self):
        with ThreadPoolExecutor() as pool:
            files = list(pool.map(pairs_of, VARIANTS))
        self.check_values(files)
        pairs = {
            (index, case): pair for index, own in enumerate(files) for case, pair in own.items()
        }
        # Had the reader no proof, an excused difference would be an error.
        excused = compare(
            {index: own[0, 0, 0, 0] for index, own in enumerate(files)}, "--max-differing", "100%"
        )
        for (index, case), result in compare(pairs).items():
            variant = VARIANTS[index]
            with self.subTest(f"{variant.format} {variant.name}: {case}"):
                if isinstance(case, str):
                    self.assertEqual(result["verdict"], "error")
                    self.assertRegex(result["reasons"][0], "truncated")
                else:
                    self.assertEqual(result["verdict"], "fail", result["reasons"])
                    self.assertEqual(excused[index]["verdict"], "pass", excused[index]["reasons"])
                    self.check_change(variant, case, result)

    def test_zipped_exr_equals_the_uncompressed_file(self):
        """It is tall enough for several threads, lies off the origin, and deflates well."""
        levels = np.random.default_rng(1).integers(0, 3, (2, 531, 37, 3))
        pairs = {}
        for kind in ["f2", "f4", "u4"]:
            pages = levels.astype(kind)
            if kind != "u4":
                pages[0, 5, :4, 0] = [np.nan, np.inf, -np.inf, 6e-8]
            plain = layouts.exr(pages, "RGB", margin=2, origin=-7)
            for packing in ["ZIPS", "ZIP"]:
                zipped = layouts.exr(pages, "RGB", margin=2, origin=-7, compression=packing)
                self.assertLess(len(zipped), len(plain))
                pairs[kind, packing, "pass"] = plain, zipped
                pairs[kind, packing, "error"] = plain, zipped[:-1] + bytes([zipped[-1] ^ 1])
        for case, result in compare(pairs).items():
            self.assertEqual(result["verdict"], case[-1], case)

    def check_values(self, files):
        plain = {
            index: (own[0, 0, 0, 0][0], plain_tiff(variant))
            for index, (variant, own) in enumerate(zip(VARIANTS, files))
            if variant.channels in USUAL and not variant.block and not variant.halving
        }
        for index, result in compare(plain, "--abs", "100%").items():
            variant = VARIANTS[index]
            with self.subTest(f"{variant.format} {variant.name}: values"):
                self.assertEqual(result["verdict"], "pass", result["reasons"])
                self.assertLessEqual(result["max_error"], slack_of(variant))

    def check_change(self, variant, place, result):
        page, y, x, channel = place
        changed = [found for found in result["channels"] if found["max_error"] > 0]
        self.assertTrue(changed, result["reasons"])
        self.assertEqual({found.get("page", 0) for found in changed}, {page})
        self.assertLessEqual(result["differing"], max(1, variant.block**2))
        size = max(1, variant.block)
        for found in changed:
            self.assertEqual([side // size for side in found["at"]], [x // size, y // size])
        if variant.block:
            return
        name, samples = variant.channels[channel], samples_of(variant)
        self.assertIn(
            [found["name"] for found in changed], [[name], list("RGB")] if name == "Y" else [[name]]
        )
        before, after = as_read(variant, samples), as_read(variant, flipped(samples, place))
        self.assertAlmostEqual(
            changed[0]["max_error"], abs(after - before)[place], delta=slack_of(variant)
        )
