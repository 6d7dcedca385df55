// Real runs of Playwright. Snapshots of buffers need no browser.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const {test} = require('node:test');
const {Project} = require('./project');

const longTitle = 'has a title that goes on and on, well beyond what any file system would like to see in the name of a file';

// With CHANGED set, the shots differ from their baselines.
const spec = `
  const {test, expect} = require('@playwright/test');
  const shot = name => require('fs').readFileSync((process.env.CHANGED ? name : 'plain') + '.png');
  test('${longTitle}', () => {
    expect.soft(shot('small')).toMatchSnapshot();
    expect.soft(shot('large')).toMatchSnapshot(['top', 'bar.png']);
    expect.soft(process.env.CHANGED ?? 'plain').toMatchSnapshot('words.txt');
  });
  test('flickers', ({}, info) => {
    expect(shot(info.retry || info.project.name !== 'desk' ? 'plain' : 'large')).toMatchSnapshot('form.png');
  });
  if (process.env.CHANGED)
    test('is new', () => expect(shot('small')).toMatchSnapshot('fresh.png'));
`;
const otherSpec = `
  const {test, expect} = require('@playwright/test');
  const shot = name => require('fs').readFileSync((process.env.CHANGED ? name : 'plain') + '.png');
  test('has a clock', ({}, info) => {
    expect(shot(info.project.name !== 'desk' ? 'plain' : info.retry ? 'clock' : 'small')).toMatchSnapshot('form.png');
  });
`;

class Suite extends Project {
  constructor(config) {
    super();
    fs.symlinkSync(process.env.NODE_PATH, this.path('node_modules'));
    this.write('playwright.config.js', `module.exports = ${JSON.stringify({
      testDir: 'tests', retries: 1, workers: 2, projects: [{name: 'desk'}, {name: 'Small desk'}], ...config})}`);
    this.write('tests/shop/cart.spec.js', spec);
    this.write('tests/login.spec.js', otherSpec);
    this.paint('plain.png', [40, 30]);
    this.paint('small.png', [40, 30], [2, 2, 3, 3, 'red']);
    this.paint('clock.png', [40, 30], [2, 2, 3, 3, 'red'], [30, 20, 6, 4, 'black']);
    this.paint('large.png', [40, 30], [10, 10, 9, 9, 'blue']);
    this.playwright(0, '', '--update-snapshots');
  }

  playwright(code, variables, options = '') {
    return this.run(code, `${variables} node node_modules/@playwright/test/cli.js test ${options}`);
  }

  // The hash of each baseline but those of the new test.
  baselines() {
    return this.run(0, 'find tests golden -type f ! -name "*fresh*" 2>/dev/null | sort | xargs -d "\n" md5sum');
  }
}

function goesFromRedToGreen(suite) {
  const before = suite.baselines();
  suite.playwright(1, 'CHANGED=1');
  const {pairs} = suite.result(1, 'test-results');
  assert.equal(pairs.length, 10);
  assert.ok(pairs.every(pair => !pair.name.includes('retry')));
  assert.deepEqual(pairs.filter(pair => pair.flaky).map(pair => pair.label), ['shop/cart.spec.js › flickers [desk]']);
  assert.deepEqual(pairs.flatMap(pair => pair.unsteady ?? []), [{box: [30, 20, 6, 4]}]);
  assert.equal(pairs.filter(pair => pair.verdict === 'new').length, 2);
  assert.match(suite.run(1, 'deltascope compare test-results | grep ^FAIL | tail -1; exit 1'), /FLAKY/);

  // A rejection outlives the next run, and holds for every retry.
  const {name} = pairs.find(pair => /Small-desk.top.bar/.test(pair.name));
  suite.run(0, `deltascope reject test-results '${name}' --comment 'Too blue'`);
  const said = suite.run(0, 'deltascope approve test-results --all');
  assert.match(said, /from retry to retry[^]*form.png is flaky[^]*bar.png was rejected[^]*Approved 7 pairs/);
  suite.run(0, 'deltascope approve test-results login-has-a-clock-desk/form.png');
  assert.match(suite.playwright(1, 'CHANGED=1'), /1 failed/);
  assert.deepEqual(suite.result(1, 'test-results').pairs.map(pair => pair.comment), [undefined, 'Too blue']);
  suite.run(0, `deltascope approve test-results '${name}'`);

  suite.playwright(0, 'CHANGED=1');
  suite.run(1, 'deltascope compare test-results');
  suite.run(0, 'deltascope compare test-results --allow-flaky');
  suite.run(0, 'deltascope approve test-results --undo && rm -r test-results && for i in 1 2; do deltascope approve test-results --undo; done');
  assert.equal(suite.baselines(), before);
}

test('by the names of the files alone, beside equal baselines of another platform', () => {
  const suite = new Suite({reporter: 'line'});
  suite.run(0, 'find tests -name "*-linux.*" | while read -r f; do cp "$f" "${f/-linux./-darwin.}"; done');
  goesFromRedToGreen(suite);
});

test('by the JSON report, with a template for the paths', () => {
  goesFromRedToGreen(new Suite({
    reporter: [['line'], ['json', {outputFile: 'reports/run.json'}]],
    snapshotPathTemplate: 'golden/{projectName}/{testFilePath}/{arg}{ext}',
  }));
});

test('a template without a report, artifacts from elsewhere, and a green run', () => {
  const suite = new Suite({reporter: 'line', retries: 0, snapshotPathTemplate: 'golden/{projectName}/{testFileName}-{arg}{ext}'});
  assert.match(suite.run(0, 'deltascope compare test-results --report green.html'), /nothing to review/);
  assert.match(fs.readFileSync(suite.path('green.html'), 'utf8'), /Nothing has changed/);
  suite.run(2, 'deltascope compare test-result');
  suite.run(2, 'mkdir empty; deltascope compare empty');

  suite.playwright(1, 'CHANGED=1', '--update-snapshots=none');
  suite.run(0, `rm test-results/.last-run.json; sed -i 's|${suite.root}|/builds/shop|' test-results/*/*.md`);
  suite.run(0, 'deltascope approve test-results --all');
  suite.playwright(0, 'CHANGED=1');
});
