"""The proof of prove_formats.py for the files of simulators and instruments.

Usage: prove_native.py DELTASCOPE [unittest's arguments]
"""

import io
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import h5py
import numpy as np
import scipy.io
import scipy.sparse

from prove_formats import ROWS, Proof, Variant, noise, records

TIMES = np.arange(ROWS) / 4


def named(samples):
    return {"time": TIMES, **{f"s{i}": column for i, column in enumerate(samples.T)}}


def mat(variables, **style):
    stream = io.BytesIO()
    scipy.io.savemat(stream, variables, **style)
    return stream.getvalue()


def hdf5(variables, attributes=None, **style):
    stream = io.BytesIO()
    with h5py.File(stream, "w") as file:
        for name, values in variables.items():
            file.create_dataset(name, data=values, **style).attrs.update(attributes or {})
    return stream.getvalue()


def mat_73(variables):
    stream = io.BytesIO()
    with h5py.File(stream, "w", userblock_size=512) as file:
        for name, values in variables.items():
            dataset = file.create_dataset(name, data=values[None])
            dataset.attrs["MATLAB_class"] = np.array("double", "S7")
    return b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + stream.getvalue()[128:]


def modelica(samples, transposed, gain=2.0):
    """The second signal is stored negated, and the last is a parameter."""
    def letters(*lines):
        matrix = np.array([list(line.ljust(12)) for line in lines])
        return np.array(["".join(row) for row in (matrix.T if transposed else matrix)])

    numbers = {
        "dataInfo": np.array([[0, 1, 0, -1], [2, 2, 0, -1], [2, -3, 0, -1], [1, 2, 0, 0]], "i4"),
        "data_1": np.array([[0, gain], [TIMES[-1], gain]]),
        "data_2": np.column_stack([TIMES, samples[:, 0], -samples[:, 1]]).astype(samples.dtype)}
    kind = ["Atrajectory", "1.1", "", "binTrans" if transposed else "binNormal"]
    return mat({"Aclass": np.array(kind), "name": letters("Time", "h", "der(h)", "k"),
                "description": letters("Time [s]", "Height [m]", "", ""),
                **{name: a.T if transposed else a for name, a in numbers.items()}}, format="4")


def spice(samples, binary=True, ltspice=False, by_variable=False):
    is_complex = samples.dtype.kind == "c"
    lines = ["Title: filter", "Plotname: " + ("AC" if is_complex else "Transient") + " Analysis",
             "Flags: " + ("complex" if is_complex else "real") + " fastaccess" * by_variable,
             f"No. Variables: {samples.shape[1] + 1}", f"No. Points: {ROWS}", "Variables:",
             "\t0\tfrequency\tfrequency" if is_complex else "\t0\ttime\ttime",
             *(f"\t{i + 1}\tv({i})\tvoltage" for i in range(samples.shape[1])),
             "Binary:\n" if binary else "Values:\n"]
    header = "\n".join(lines).encode("utf-16-le" if ltspice else "ascii")
    axis = TIMES.astype("c16" if is_complex else "f8")
    if by_variable:
        return header + axis.tobytes() + samples.T.tobytes()
    if binary:
        return header + b"".join(at.tobytes() + row.tobytes() for at, row in zip(axis, samples))
    spell = (lambda z: f"{z.real},{z.imag}") if is_complex else str
    return header + "".join(f" {i}" + "".join(f"\t{spell(value)}\n" for value in (axis[i], *row))
                            for i, row in enumerate(samples)).encode()


def touchstone(samples, version=1):
    ports = round(samples.shape[1] ** 0.5)
    lines = ["! Measured", "# MHz S RI R 50"]
    if version == 2:
        lines = ["[Version] 2.0", *lines, f"[Number of Ports] {ports}",
                 "[Two-Port Data Order] 12_21", f"[Number of Frequencies] {ROWS}", "[Network Data]"]
    for at, row in zip(TIMES, samples):
        pairs = [f"{z.real} {z.imag}" for z in row]
        width = ports if ports > 2 else len(pairs)
        lines.append(f"{at} " + "\n".join(" ".join(pairs[i:i + width])
                                          for i in range(0, len(pairs), width)))
    return "\n".join(lines + ["[End]"] * (version == 2) + [""]).encode()


def labview(samples, axis=True, decimal="."):
    def line(*cells):
        return "\t".join(str(cell).replace(".", decimal) for cell in cells)

    end = "***End_of_Header***"
    lines = ["LabVIEW Measurement\t", "Separator\tTab", line("Decimal_Separator", "."), end, "",
             "Channels\t3", line("Y_Unit_Label", *["Volts"] * 3), line("X0", *[0.0] * 3),
             line("Delta_X", *[0.25] * 3), end, line("X_Value", "a", "b", "c", "Comment"),
             *(line(at if axis else "", *row) for at, row in zip(TIMES, samples.tolist()))]
    return "\r\n".join(lines + [""]).encode()


def vcd(samples):
    kind, spell = (("real 64", lambda v: f"r{v}") if samples.dtype.kind == "f"
                   else ("wire 32", lambda v: f"b{v:b}"))
    lines = ["$timescale 10 ns $end", "$scope module top $end",
             *(f"$var {kind} {code} s{i} $end" for i, code in enumerate("!#$")),
             "$upscope $end", "$enddefinitions $end"]
    for time, row in enumerate(samples.tolist()):
        lines += [f"#{time}", *(f"{spell(value)} {code}" for value, code in zip(row, "!#$"))]
    return "\n".join(lines + [""]).encode()


def array_variants():
    doubles = noise("f8")
    for dtype in "u1 i2 u4 i8 f4 f8 c8 c16".split():
        yield Variant(dtype + ".mat", noise(dtype), lambda a: mat(named(a)),
                      cut=lambda content: content[:-9])
        yield Variant(dtype + ".h5", noise(dtype), lambda a: hdf5(named(a)))
    yield Variant("version-4.mat", doubles, lambda a: mat(named(a), format="4"))
    yield Variant("version-7.3.mat", doubles, lambda a: mat_73(named(a)))
    yield Variant("compressed.mat", doubles, lambda a: mat(named(a), do_compression=True))
    yield Variant("structure.mat", doubles, lambda a: mat({"run": named(a)}))
    yield Variant("matrix.mat", doubles, lambda a: mat({"a": a}))
    yield Variant("to-file.mat", doubles, lambda a: mat({"a": a.T}))
    for dtype, transposed in (("f4", True), ("f8", False)):
        yield Variant(f"modelica-{dtype}.mat", noise(dtype, (ROWS, 2)),
                      lambda a, transposed=transposed: modelica(a, transposed))
    yield Variant("big-endian.h5", noise(">i4"), lambda a: hdf5(named(a)))
    yield Variant("gzip.h5", doubles, lambda a: hdf5({"run/a": a}, compression="gzip", chunks=True))
    yield Variant("records.h5", doubles, lambda a: hdf5({"table": records(a, "abc", align=True)}))


def instrument_variants():
    def without_last_number(content):
        return content[:content.rfind(b" ")]

    for dtype in ("f8", "c16"):
        yield Variant(dtype + ".raw", noise(dtype), spice)
        yield Variant(dtype + "-text.raw", noise(dtype), lambda a: spice(a, binary=False))
    for dtype in ("f4", "c16"):
        yield Variant(dtype + "-ltspice.raw", noise(dtype), lambda a: spice(a, ltspice=True))
    yield Variant("fast.raw", noise("f4"), lambda a: spice(a, ltspice=True, by_variable=True))
    for ports in (1, 2, 3):
        yield Variant(f"network.s{ports}p", noise("c16", (ROWS, ports ** 2)), touchstone,
                      cut=without_last_number)
    yield Variant("network.ts", noise("c16", (ROWS, 4)), lambda a: touchstone(a, version=2))
    yield Variant("axis.lvm", noise("f8"), labview)
    yield Variant("comma.lvm", noise("f8"), lambda a: labview(a, axis=False, decimal=","))
    yield Variant("buses.vcd", noise("u4"), vcd)
    yield Variant("reals.vcd", noise("f8"), vcd)


def simulated(commands, resistance="1k"):
    """What ngspice's commands write to the file `out`, for a low-pass filter."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "filter.cir").write_text(
            f"filter\nV1 in 0 AC 1 PULSE(0 1 0 1u 1u 1m 2m)\nR1 in out {resistance}\n"
            f"C1 out 0 100n\n.control\n{commands}\nquit\n.endc\n.end\n")
        subprocess.run(["ngspice", "-b", "filter.cir"], cwd=folder, capture_output=True, check=True)
        return Path(folder, "out").read_bytes()


class NativeFormats(Proof):
    def test_every_variant(self):
        for variant in (*array_variants(), *instrument_variants()):
            with self.subTest(variant.name):
                self.prove(variant)

    def test_ngspice_reads_alike_in_every_form(self):
        for analysis in ("tran 10u 2m", "ac dec 10 10 1meg"):
            binary = simulated(analysis + "\nwrite out v(in) v(out)")
            text = simulated(analysis + "\nset filetype=ascii\nwrite out v(in) v(out)")
            self.assertEqual(self.verdict(".raw", binary, text, "--abs", "1e-12"), "pass")
        written = simulated("tran 10u 2m\nwrdata out v(in) v(out)")
        binary = simulated("tran 10u 2m\nwrite out v(in) v(out)")
        self.assertEqual(self.verdict(".out", binary, written, "--abs", "1e-4"), "pass")

    def test_an_ac_sweep_has_the_error_of_the_formula(self):
        sweeps = [simulated("ac dec 10 10 1meg\nwrite out v(out)", ohms) for ohms in ("1k", "2k")]
        s = 2j * np.pi * np.logspace(1, 6, 51) * 100e-9
        self.assertAlmostEqual(self.compare(".raw", *sweeps)["max_error"],
                               abs(1 / (1 + 1e3 * s) - 1 / (1 + 2e3 * s)).max())

    def test_no_analysis_of_a_file_changes_unseen(self):
        transient, sweep = spice(noise("f8")), noise("c16")
        reference, test = transient + spice(sweep), transient + spice(2 * sweep)
        self.assertEqual(self.verdict(".raw", reference, test, "--abs", "9"), "fail")
        self.assertEqual(self.verdict(".raw", reference, test, "--table", "tran"), "pass")
        self.assertEqual(self.compare(".raw", reference, test, "--table", "AC")["differing"], ROWS)

    def test_what_stands_beside_the_signals_counts(self):
        samples, network = noise("f8", (ROWS, 2)), touchstone(noise("c16", (ROWS, 1)))
        channels = labview(noise("f8"), axis=False)
        dump = b"$var wire 4 ! bus [3:0] $end $enddefinitions $end #0 b1 ! #900 b10 !\n"
        for name, reference, test in (
                (".lvm", channels, channels.replace(b"0.25\t0.25\t0.25", b"0.25\t0.5\t0.25")),
                (".vcd", dump, dump.replace(b"[3:0]", b"[0:3]")),
                (".vcd", dump, dump.replace(b"#0", b"#200")),
                (".csv", b"time,a\n0,1\n", b"freq,a\n0,1\n"),
                (".csv", b"t,a [ms]\n0,1\n", b"t,a [mS]\n0,1\n"),
                (".h5", hdf5(named(samples)), hdf5(named(samples), {"scale_factor": 2})),
                (".s1p", network, network.replace(b"MHz S", b"MHz Z")),
                (".mat", modelica(samples, True), modelica(samples, True, gain=3)),
                (".mat", *(mat({**named(samples), "label": label}) for label in ("one", "two"))),
                (".h5", *(hdf5(named(samples), {"units": unit}) for unit in ("V", "mV"))),
                (".h5", *(hdf5(named(samples), {"scale_factor": scale}) for scale in (1, 2))),
                (".s1p", network, network.replace(b"R 50", b"R 75"))):
            self.assertEqual(self.verdict(name, reference, test), "fail", name)

    def test_a_changed_word_is_named(self):
        pair = self.compare(".csv", b"t,mode\n0,idle\n1,cool\n", b"t,mode\n0,idle\n1,heat\n")
        self.assertIn("mode is 'heat' where the reference has 'cool'", pair["notes"][0])

    def test_what_cannot_be_read_whole_is_refused_by_name(self):
        stream = io.BytesIO()
        with h5py.File(stream, "w") as file:
            file["elsewhere"] = h5py.ExternalLink("other.h5", "/a")
        for name, content, words in (
                (".mat", mat({"a": scipy.sparse.eye(3).tocsc()}), "sparse"),
                (".h5", stream.getvalue(), "another file"),
                (".h5", hdf5({"a": np.zeros(999)}, compression="lzf"), "another filter"),
                (".tdms", b"TDSm" + bytes(40), "npTDMS"),
                (".mf4", b"MDF     " + bytes(40), "asammdf"),
                (".ulg", b"ULog\1" + bytes(40), "ulog2csv"),
                (".parquet", b"PAR1" + bytes(40), "to_csv")):
            with self.subTest(words):
                pair = self.compare(name, content, content)
                self.assertEqual(pair["verdict"], "error")
                self.assertIn(words, pair["reasons"][0])

    def test_sizes_are_checked_before_memory_is_taken(self):
        stream = io.BytesIO()
        with h5py.File(stream, "w") as file:
            file.create_dataset("a", (2 ** 40,), "f8", chunks=(64,))
        column = mat({"a": noise("f8", (ROWS, 1))})
        shapes = (struct.pack("<ii", rows, 1) for rows in (ROWS, 2 ** 30))
        for name, content, words in (
                (".h5", stream.getvalue(), "16 GiB"),
                (".mat", column.replace(*shapes), "too short"),
                (".raw", spice(noise("f8")).replace(b"Points: 24", b"Points: 1e15"), "truncated"),
                (".s999p", b"# Hz S RI\n1 0 0\n", "100,000 signals")):
            with self.subTest(name):
                self.assertIn(words, self.compare(name, content, content)["reasons"][0])


if __name__ == "__main__":
    Proof.program = sys.argv.pop(1)
    unittest.main()
