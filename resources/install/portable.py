#!/usr/bin/env python3
"""Makes the portable archive of a build on Debian: the programs, and the libraries they need."""
import argparse
import functools
import os
import platform
import re
import shutil
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

POLICY = tomllib.loads(Path(__file__).with_name("bundled_licences.toml").read_text())
LICENCE_OF = {source: licence for licence, sources in POLICY["licences"].items()
              for source in sources}
QT_PLUGINS = ["platforms/libqxcb.so", "platforms/libqoffscreen.so", "imageformats/libqjpeg.so",
              "xcbglintegrations/libqxcb-glx-integration.so",
              "platforminputcontexts/libcomposeplatforminputcontextplugin.so"]
FONTS = Path("/usr/share/fonts/truetype/dejavu")
FONT_RULES = """<fontconfig>
  <include ignore_missing="yes">/etc/fonts/fonts.conf</include>
  <dir prefix="relative">.</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <alias><family>monospace</family><default><family>DejaVu Sans Mono</family></default></alias>
  <match><edit name="family" mode="append_last"><string>DejaVu Sans</string></edit></match>
</fontconfig>
"""


@dataclass(frozen=True, order=True)
class Package:
    source: str
    version: str
    name: str


def output_of(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def package_named(name: str) -> Package:
    fields = "${source:Package} ${source:Version} ${Package}"
    return Package(*output_of("dpkg-query", "--show", "--showformat", fields, name).split())


@functools.cache
def package_of(file: Path) -> Package:
    # dpkg may know a file of /usr/lib by its older path in /lib.
    owners = output_of("dpkg-query", "--search", "*" + str(file.resolve()).removeprefix("/usr"))
    return package_named(owners.split(": ")[0])


def libraries_of(binary: Path) -> set[Path]:
    """All that it loads, but for what every system has."""
    paths = map(Path, re.findall(r"=> (/\S+)", output_of("ldd", binary)))
    return {path for path in paths if package_of(path).name not in POLICY["system"]}


def barred(libraries: set[Path]) -> set[Path]:
    return {path for path in libraries if package_of(path).source not in LICENCE_OF}


def note_needs(module: Path, missing: set[Path]) -> None:
    """Leaves the remedy that the programs print if the module does not open."""
    direct = output_of("patchelf", "--print-needed", module).split()
    packages = sorted({package_of(path).name for path in missing if path.name in direct})
    system = platform.freedesktop_os_release()
    module.with_suffix(".needs").write_text(
        f"The portable archive cannot bundle its libraries. On Debian {system['VERSION_ID']}, "
        f"install {' and '.join(packages)}\n")


def list_licences(root: Path, packages: set[Package]) -> None:
    folder = root / "licences"
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    lines = ["Deltascope is under the MIT licence: see share/doc/deltascope/copyright.", "",
             "The archive also holds parts of these Debian packages. Their notices are in",
             "licences/, and `apt-get source NAME=VERSION` or snapshot.debian.org gives their",
             "sources. Any library in lib/bundled may be replaced with a build of your own.", ""]
    for package in sorted({package.source: package for package in packages}.values()):
        lines.append(f"{package.source:22}{package.version:32}{LICENCE_OF[package.source]}")
        shutil.copy(f"/usr/share/doc/{package.name}/copyright", folder / package.source)
    lines += ["", "A build with CUDA holds NVIDIA's runtime library, under the CUDA Toolkit EULA."]
    (root / "LICENCES.txt").write_text("\n".join(lines) + "\n")


def copy_into(folder: Path, file: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(file, folder))


def bundle(root: Path, qt_plugins: Path) -> None:
    programs = sorted(root.glob("bin/*"))
    modules = sorted(root.glob("lib/deltascope/*.so"))
    plugins = [qt_plugins / name for name in QT_PLUGINS]
    fonts = [FONTS / f"DejaVuSans{face}.ttf" for face in ("", "-Bold", "Mono", "Mono-Bold")]

    libraries = {path for binary in programs + plugins for path in libraries_of(binary)}
    if unlisted := sorted({package_of(path).source for path in barred(libraries)}):
        raise SystemExit(f"bundled_licences.toml does not list {', '.join(unlisted)}")
    needs = {module: libraries_of(module) for module in modules}
    libraries.update(*(own for own in needs.values() if not barred(own)))
    for module, own in needs.items():
        if barred(own):
            note_needs(module, own - libraries)

    bundled = root / "lib/bundled"
    copies = [copy_into(bundled, path) for path in libraries]
    copies += [copy_into(root / "lib/qt" / path.parent.name, path) for path in plugins]
    for binary in programs + modules + copies:
        output_of("patchelf", "--set-rpath", f"$ORIGIN/{os.path.relpath(bundled, binary.parent)}",
                  binary)
    (root / "bin/qt.conf").write_text("[Paths]\nPlugins = ../lib/qt\n")
    for font in fonts:
        copy_into(root / "share/deltascope/fonts", font)
    (root / "share/deltascope/fonts/fonts.conf").write_text(FONT_RULES)
    list_licences(root, {*map(package_of, [*libraries, *plugins, *fonts]),
                         *map(package_named, POLICY["compiled_in"])})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("qt_plugins", type=Path, help="the folder of Qt's plugins")
    parser.add_argument("archive", type=Path, help="such as deltascope.tar.gz")
    options = parser.parse_args()
    name = options.archive.name.removesuffix(".tar.gz")
    with tempfile.TemporaryDirectory() as work:
        root = Path(work, name)
        output_of("cmake", "--install", options.build, "--prefix", root, "--strip",
                  "--component", "Unspecified")
        bundle(root, options.qt_plugins)
        output_of("tar", "--create", "--gzip", "--owner=0", "--group=0", "--file", options.archive,
                  "--directory", work, name)
    print(f"Portable archive: {options.archive}")


main()
