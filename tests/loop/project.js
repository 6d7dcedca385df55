'use strict';
const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

// An empty project that is removed when the process ends, with our programs on the PATH.
class Project {
  root = fs.mkdtempSync(path.join(os.tmpdir(), 'deltascope-loop-'));

  constructor() {
    process.on('exit', () => fs.rmSync(this.root, {recursive: true, force: true}));
    this.write('package.json', '{}');
  }

  path(name) {
    return path.join(this.root, name);
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), {recursive: true});
    fs.writeFileSync(this.path(name), content);
  }

  // A white picture with boxes, each as [x, y, width, height, colour].
  paint(name, [width, height], ...boxes) {
    const steps = boxes.map(([x, y, w, h, colour]) => `i.paste('${colour}', (${x}, ${y}, ${x + w}, ${y + h}))`);
    this.write(name, '');
    this.run(0, `/usr/bin/python3 -c "from PIL import Image; i = Image.new('RGB', (${width}, ${height}), 'white'); ` +
                `${steps.map(step => `${step}; `).join('')}import sys; i.save(sys.argv[1])" '${name}'`);
  }

  // Checks the exit code, and returns all that was printed.
  run(code, script) {
    const env = {...process.env, PATH: `${process.env.DELTASCOPE_BIN}:${process.env.PATH}`};
    delete env.CI;
    const done = spawnSync('bash', ['-c', script], {cwd: this.root, env, encoding: 'utf8'});
    assert.equal(done.status, code, `${script}\n${done.stdout}${done.stderr}`);
    return done.stdout + done.stderr;
  }

  result(code, operands) {
    this.run(code, `deltascope compare ${operands} --json result.json`);
    return JSON.parse(fs.readFileSync(this.path('result.json')));
  }
}

module.exports = {Project};
