"""Proves that every sample of every trace format is read, on files that other programs write.

For each variant, one lowest bit is changed in the first and the last row of every column. The
comparison must find exactly that sample, with its place and its error. A cut file must be refused.

Usage: prove_formats.py DELTASCOPE [unittest's arguments]
"""

import csv
import io
import json
import struct
import subprocess
import sys
import tempfile
import unittest
import wave
from pathlib import Path
from typing import Callable, NamedTuple

import numpy as np

ROWS = 24


class Variant(NamedTuple):
    name: str  # Ends with the file's extension.
    samples: np.ndarray  # Rows x columns, or height x width x channels.
    write: Callable[[np.ndarray], bytes]
    options: tuple = ()
    cut: Callable[[bytes], bytes] = lambda content: content[:-3]


def noise(dtype, shape=(ROWS, 3), bits=None):
    random = np.random.default_rng(1)
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return random.integers(0, 2, shape).astype(dtype)
    if dtype.kind in "fc":
        imaginary = 1j * random.uniform(-1, 1, shape) if dtype.kind == "c" else 0
        return (random.uniform(-1, 1, shape) + imaginary).astype(dtype)
    bits = bits or 8 * dtype.itemsize
    low = -2 ** (bits - 1) if dtype.kind == "i" else 0
    return random.integers(low, low + 2 ** bits, shape, dtype.newbyteorder("=")).astype(dtype)


def with_lowest_bit_changed(samples, place):
    """The changed copy, and the size of the change."""
    changed = samples.copy()
    value = samples[place]
    if samples.dtype.kind in "biu":
        changed[place] = value ^ type(value)(1)
        return changed, 1
    real = np.nextafter(value.real, type(value.real)(0))
    changed.real[place] = real
    return changed, abs(float(real) - float(value.real))


def run(*command, given=b""):
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def written_to_file(extension, command, given):
    """What a program writes to the file that is named last, in which it can seek."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "written" + extension)
        run(*command, path, given=given)
        return path.read_bytes()


def npy(samples, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, samples, version)
    return stream.getvalue()


def records(samples, names, align=False):
    dtype = np.dtype([(name, samples.dtype) for name in names], align=align)
    return np.rec.fromarrays(samples.T, dtype)


def npz(save, **arrays):
    stream = io.BytesIO()
    save(stream, **arrays)
    return stream.getvalue()


def text(samples, separator=",", header="a b c", decimal=".", encoding="utf-8"):
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator)
    writer.writerows([header.split()] if header else [])
    writer.writerows([repr(cell).replace(".", decimal) for cell in row] for row in samples.tolist())
    return stream.getvalue().encode(encoding)


def log(samples):
    rows = (f"{day + 1:02}.03.2026;10:05;{a!r};{b!r};{c!r};{'on' if day % 2 else 'off'}\n"
            for day, (a, b, c) in enumerate(samples.tolist()))
    return ("Date;Time;a;b;c;state\n" + "".join(rows)).encode()


def pcm(samples, bits):
    """Little-endian bytes, without the unused top bytes."""
    return samples.view(np.uint8).reshape(-1, samples.itemsize)[:, :bits // 8].tobytes()


def wav(samples, bits=16):
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((samples.shape[1], bits // 8, 8000, 0, "NONE", ""))
        file.writeframes(pcm(samples, bits))
    return stream.getvalue()


def sox(samples, bits, *output, piped=False):
    command = ["sox", "-D", "-t", "raw", "-r", "8000", "-e", "signed", "-b", str(bits),
               "-c", str(samples.shape[1]), "-", *output, "-t", "wav"]
    if piped:
        return run(*command, "-", given=pcm(samples, bits))
    return written_to_file(".wav", command, pcm(samples, bits))


def flac(samples, bits=16, piped=False):
    command = ["flac", "--force-raw-format", "--endian=little", f"--bps={bits}", "--blocksize=16",
               "--sign=" + ("unsigned" if bits == 8 else "signed"), "--sample-rate=8000", "--lax",
               f"--channels={samples.shape[1]}", "--no-padding", "-"]
    if piped:
        return run(*command, "-c", given=pcm(samples, bits))
    return written_to_file(".flac", command + ["-o"], pcm(samples, bits))


def chunk(name, content):
    return name + struct.pack("<I", len(content)) + content + b"\0" * (len(content) % 2)


def riff(samples, coding=1, mask=None, after=b""):
    """For what neither sox nor the wave module writes: exact floats, a chosen mask, late tags."""
    channels, size = samples.shape[1], samples.itemsize
    fields = struct.pack("<HHIIHH", coding if mask is None else 0xFFFE, channels, 8000,
                         8000 * channels * size, channels * size, 8 * size)
    if mask is not None:
        fields += struct.pack("<HHIH", 22, 8 * size, mask, coding)
        fields += bytes.fromhex("000000001000800000aa00389b71")
    body = chunk(b"fmt ", fields) + chunk(b"data", samples.tobytes()) + after
    return chunk(b"RIFF", b"WAVE" + body)


def rf64(samples):
    plain = wav(samples)
    sizes = struct.pack("<QQQI", len(plain) + 28, samples.nbytes, len(samples), 0)
    unknown = b"\xff" * 4
    return b"RF64" + unknown + b"WAVE" + chunk(b"ds64", sizes) + plain[12:40] + unknown + plain[44:]


def info(title):
    return chunk(b"LIST", b"INFO" + chunk(b"INAM", title + b"\0"))


def without_last_cell(content):
    return content[:max(content.rfind(separator) for separator in (b",", b";", b"\t", b" ", b"|"))]


def text_variants():
    doubles = noise("f8")
    styles = {
        "commas": {}, "tabs": {"separator": "\t"}, "blanks": {"separator": " "},
        "bars": {"separator": "|"}, "no-header": {"header": ""}, "mark": {"encoding": "utf-8-sig"},
    }
    for name, style in styles.items():
        yield Variant(name + ".csv", doubles, lambda a, style=style: text(a, **style),
                      cut=without_last_cell)
    yield Variant("decimal-comma.csv", doubles, lambda a: text(a, ";", decimal=","),
                  cut=lambda content: content[:content.rfind(b";")])
    yield Variant("utf-16.csv", doubles, lambda a: text(a, encoding="utf-16"),
                  cut=without_last_cell)
    yield Variant("titles.csv", doubles, lambda a: b"Run 7\nGain,2\n# Bench\n" + text(a),
                  cut=without_last_cell)
    yield Variant("closing-line.csv", doubles, lambda a: text(a) + b"End of the run\n", cut=None)
    yield Variant("vectors.dat", doubles,
                  lambda a: "".join("({} {} {})\n".format(*row) for row in a.tolist()).encode())
    yield Variant("log.csv", doubles, log, cut=lambda content: content[:content.rfind(b";") - 30])
    for dtype in ("i8", "u8"):
        yield Variant(dtype + ".csv", noise(dtype), text, cut=without_last_cell)
    yield Variant("integers-and-fractions.csv", noise("i8"),
                  lambda a: text(a[:1]) + b"0.5,0.5,0.5\r\n" + text(a[2:], header=""),
                  cut=without_last_cell)


def array_variants():
    reals = "b1 u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8 >i2 >u8 >f4".split()
    for dtype in reals + ["c8", "c16", ">c16"]:
        yield Variant(dtype + ".npy", noise(dtype), npy)
    for dtype in reals:
        bits = 50 if dtype[-2:] in ("u8", "i8") else None
        yield Variant(dtype + "-image.npy", noise(dtype, (5, 4, 3), bits), npy)
    for channels in (2, 4, 6):
        yield Variant(f"{channels}-image.npy", noise("u2", (5, 4, channels)), npy)
    yield Variant("fortran-image.npy", noise("f4", (5, 4, 3)), lambda a: npy(np.asfortranarray(a)))

    doubles, integers = noise("f8"), noise("i8", bits=60)
    yield Variant("flat.npy", noise("f8", (ROWS, 1)), lambda a: npy(a[:, 0]))
    yield Variant("fortran.npy", doubles, lambda a: npy(np.asfortranarray(a)))
    yield Variant("long-double.npy", doubles, lambda a: npy(a.astype(np.longdouble)))
    yield Variant("dates.npy", integers, lambda a: npy(a.astype("M8[ns]")))
    yield Variant("durations.npy", integers, lambda a: npy(a.astype("m8[ms]")))
    yield Variant("aligned.npy", doubles, lambda a: npy(records(a, "abc", align=True)))
    for version in (1, 2, 3):
        yield Variant(f"version-{version}.npy", doubles,
                      lambda a, v=version: npy(records(a, ["Höhe", "b", "c"]), (v, 0)))
    for save in (np.savez, np.savez_compressed):
        yield Variant(save.__name__ + ".npz", integers,
                      lambda a, save=save: npz(save, a=a[:, 0], b=a[:, 1:], label="text"))
    yield Variant("cube.npz", noise("f4", (ROWS, 6)),
                  lambda a: npz(np.savez, a=np.asfortranarray(a.reshape(ROWS, 2, 3))))
    for dtype in "u1 i1 u2 i2 u4 i4 u8 i8 f4 f8 c8 c16".split():
        size, kind = np.dtype(dtype).itemsize, dtype[0].replace("i", "s")
        name = f"{4 * size}fc" if kind == "c" else f"{8 * size}{kind}"
        # Nothing shows that a file of single bytes was cut.
        yield Variant(name + ".bin", noise(dtype, (ROWS, 1)), np.ndarray.tobytes, ("--raw", name),
                      (lambda content: content[:-1]) if size > 1 else None)


def audio_variants():
    for bits, dtype in ((8, "u1"), (16, "i2"), (24, "i4"), (32, "i4")):
        samples = noise(dtype, bits=bits)
        yield Variant(f"{bits}.wav", samples, lambda a, bits=bits: wav(a, bits))
        yield Variant(f"{bits}.flac", samples, lambda a, bits=bits: flac(a, bits))
    stereo = noise("i2", (ROWS, 2))
    id3 = b"ID3\3\0\0\0\0\x10\0" + bytes(2048)
    yield Variant("extensible.wav", noise("i4", (ROWS, 6), 24), lambda a: sox(a, 24))
    yield Variant("big-endian.wav", stereo, lambda a: sox(a, 16, "-B"))
    yield Variant("piped.wav", stereo, lambda a: sox(a, 16, piped=True))
    yield Variant("piped-24.wav", noise("i4", bits=24), lambda a: sox(a, 24, piped=True))
    yield Variant("float.wav", noise("f4"), lambda a: riff(a, coding=3))
    yield Variant("double.wav", noise("f8"), lambda a: riff(a, coding=3))
    yield Variant("rf64.wav", stereo, rf64)
    yield Variant("late-tags.wav", stereo, lambda a: riff(a, after=info(b"Take 1")))
    yield Variant("id3.wav", stereo, lambda a: wav(a) + b"TAG" + bytes(125),
                  cut=lambda content: content[:-131])
    for stated in (0, 10):
        yield Variant(f"stale-{stated}.wav", stereo,
                      lambda a, stated=stated: wav(a[:stated]) + a[stated:].tobytes())
    yield Variant("piped.flac", stereo, lambda a: flac(a, piped=True))
    yield Variant("id3.flac", stereo, lambda a: id3 + flac(a) + b"TAG" + bytes(125),
                  cut=lambda content: content[:-131])


class Proof(unittest.TestCase):
    program = None

    def compare(self, name, reference, test, *options):
        """The pair's part of the JSON result."""
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{side}-{name}") for side in ("reference", "test")]
            paths[0].write_bytes(reference)
            paths[1].write_bytes(test)
            done = subprocess.run([self.program, "compare", *paths, "--json", "-", *options],
                                  capture_output=True)
        return json.loads(done.stdout)["pairs"][0]

    def verdict(self, *arguments):
        return self.compare(*arguments)["verdict"]

    def prove(self, variant):
        name, samples, write, options, cut = variant
        reference = write(samples)
        self.assertEqual(self.verdict(name, reference, reference, *options), "pass")
        image = samples.ndim == 3
        for corner in (np.zeros(samples.ndim - 1, int), np.array(samples.shape[:-1]) - 1):
            for column in range(samples.shape[-1]):
                changed, error = with_lowest_bit_changed(samples, (*corner, column))
                pair = self.compare(name, reference, write(changed), *options)
                self.assertEqual((pair["verdict"], pair["differing"]), ("fail", 1), pair["reasons"])
                self.assertEqual(pair["compared"], samples[..., 0].size)
                found = pair["channels"][column]
                self.assertEqual(found["at"], list(corner[::-1]) if image else corner[0])
                white = image and samples.dtype == bool
                self.assertEqual(found["max_error"], 255 if white else error)
        if cut:
            self.assertEqual(self.verdict(name, cut(reference), cut(reference), *options), "error")


class Formats(Proof):
    def test_every_variant(self):
        for variant in (*text_variants(), *array_variants(), *audio_variants()):
            with self.subTest(variant.name):
                self.prove(variant)

    def test_compressed_wav_reads_as_sox_decodes_it(self):
        # One bit of these codings is not one level, so sox says what each file holds.
        def decoded(content):
            return written_to_file(".wav", ["sox", "-t", "wav", "-", "-e", "signed", "-b", "16"],
                                   content)

        for coding in ("u-law", "a-law", "ima-adpcm", "ms-adpcm"):
            with self.subTest(coding):
                reference = sox(noise("i2", (505 if "ima" in coding else 500, 2), 10), 16,
                                "-e", coding)
                start = reference.index(b"data") + 8
                first = start + (10 if coding == "ms-adpcm" else 0)  # After the predictors.
                for at in (first, len(reference) - 2, len(reference) - 1):
                    test = bytearray(reference)
                    test[at] ^= 1
                    self.assertEqual(self.verdict(".wav", reference, test), "fail")
                    self.assertEqual(self.verdict(".wav", decoded(test), test), "pass")
                self.assertEqual(self.verdict(".wav", reference[:-3], reference[:-3]), "error")

    def test_what_cannot_be_read_whole_is_refused_by_name(self):
        stereo = noise("i2", (ROWS, 2))
        for name, content, words in (
                (".wav", sox(stereo[:, :1].copy(), 16, "-e", "gsm-full-rate"), "GSM"),
                (".wav", riff(stereo, after=chunk(b"data", bytes(4))), "several data chunks"),
                (".flac", flac(stereo) + flac(stereo), "more data follows"),
                (".npy", npy(stereo) + npy(stereo), "more data follows"),
                (".npy", npy(noise("u1", (2, 2, 2, 2))), "too many dimensions"),
                (".npy", npy(noise("c8", (2, 2, 2))), "'c8' are not supported"),
                (".xlsx", b"PK\3\4" + bytes(40), "Excel"),
                (".capture", b"\x55\xaa" + bytes(40), "format is unknown")):
            with self.subTest(words):
                pair = self.compare(name, content, content)
                self.assertEqual(pair["verdict"], "error")
                self.assertIn(words, pair["reasons"][0])

    def test_meanings_fail_and_other_attributes_are_listed(self):
        quad, counts = noise("i2", (ROWS, 4)), np.arange(3)
        for name, reference, test in (
                (".wav", riff(quad, mask=0x33), riff(quad, mask=0x107)),
                (".wav", flac(quad), riff(quad, mask=0x107)),
                (".npy", npy(counts.astype("m8[m]")), npy(counts.astype("m8[M]"))),
                (".npy", npy(counts.astype("m8[s]")), npy(counts.astype("M8[s]"))),
                (".npz", *(npz(np.savez, a=np.zeros(shape)) for shape in ((2, 2, 3), (2, 3, 2))))):
            pair = self.compare(name, reference, test)
            self.assertEqual((pair["verdict"], len(pair["metadata"])), ("fail", 1))
            pair = self.compare(name, reference, test, "--samples-only")
            self.assertEqual((pair["verdict"], len(pair["notes"])), ("pass", 1))
        pair = self.compare(".wav", riff(quad, after=info(b"One")), riff(quad, after=info(b"Two")))
        self.assertEqual(pair["verdict"], "pass")
        self.assertEqual(pair["metadata"], [{"name": "INAM", "reference": "One", "test": "Two"}])

    def test_arrays_of_unlike_lengths_and_types_in_one_archive(self):
        arrays = {"time": np.arange(4.0), "y": np.ones(4), "seed": 2 ** 53, "label": "first"}
        reference = npz(np.savez, **arrays)
        pair = self.compare(".npz", reference, npz(np.savez_compressed, **arrays))
        self.assertEqual((pair["verdict"], pair["axis"]["name"]), ("pass", "time"))
        for change in ({"seed": 2 ** 53 + 1}, {"label": "second"}, {"y": np.ones(3)}, {"z": 0}):
            self.assertEqual(self.verdict(".npz", reference, npz(np.savez, **arrays | change)),
                             "fail", change)

    def test_abs_counts_the_levels_of_the_reference(self):
        levels = noise("i2", (ROWS, 1), 15)
        for reference in (wav(levels), npy(levels)):
            for offset, verdict in ((2, "pass"), (3, "fail")):
                moved = levels.astype("i4") + offset
                for test in (wav(moved * 256, 24), riff((moved / 32768).astype("f4"), coding=3)):
                    self.assertEqual(self.verdict(".wav", reference, test, "--abs", "2"), verdict)
        # A limit that lets black pass for white would accept anything.
        low, high = wav(np.full((ROWS, 1), -30000, "i2")), riff(np.ones((ROWS, 1), "f4"), coding=3)
        self.assertNotIn("suggestion", self.compare(".wav", low, high))


if __name__ == "__main__":
    Proof.program = sys.argv.pop(1)
    unittest.main()
