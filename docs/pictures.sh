#!/usr/bin/env bash
# Makes the README's pictures from the samples of a finished build. It needs ImageMagick.
set -euo pipefail
docs=$(dirname "$(realpath "$0")")
samples=$docs/../build/share/deltascope/samples
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir deltascope
printf '[General]\ndarkTheme=true\n' >deltascope/deltascope.conf

# usage: picture NAME ARGUMENT...
picture() {
    XDG_CONFIG_HOME=$work "$docs/../build/bin/deltascope-gui" "${@:2}" --size 1366x700 --screenshot window.png
    convert window.png -strip +dither -colors 255 "$docs/$1.png"
}

# A banner pushes the page down, and a button below it has another shade.
cp "$samples/reference.png" expected.png
convert expected.png -region 140x42+1108+28 -fill '#4f58e5' -opaque '#4f46e5' +region \
    -background '#fef3c7' -splice 0x48+0+0 -fill '#92400e' -font DejaVu-Sans -pointsize 17 \
    -annotate +28+30 'The pumps are serviced tonight from 22:00 to 23:00.' -strip actual.png
picture page expected.png actual.png

# Two seeds of one render. In the second, the ground at the left gets more light.
noisy=(-attenuate 0.5 +noise Gaussian -depth 8 -strip)
convert "$samples/reference.pfm" -clamp -gamma 2.2 -seed 1 "${noisy[@]}" golden.png
convert "$samples/reference.pfm" -clamp -region 200x96+48+336 -evaluate multiply 1.08 +region \
    -gamma 2.2 -seed 2 "${noisy[@]}" render.png
picture render golden.png render.png --view bias

# A capture that started 12 ms late, with less damping and a dip in the supply.
cp "$samples/reference.csv" model.csv
awk -F, -v OFS=, 'NR > 1 { $1 += 0.012 } 1' "$samples/test.csv" >bench.csv
picture trace model.csv bench.csv --max-delay 20ms --range-tol 0.02
