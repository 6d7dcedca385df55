// usage: node report_test.js BROWSER
// The HTML report in a real browser, with keys, a mouse and a finger.
'use strict';
const assert = require('node:assert/strict');
const {test} = require('node:test');
const puppeteer = require('puppeteer-core');
const {Project} = require('./project');

const odd = '=1+1|<marquee>"`x`",é.png';
const desk = {width: 1280, height: 800};
const phone = {width: 390, height: 760, hasTouch: true};
const project = new Project();
const requests = [];
const faults = [];
let page;

function writeSuite() {
  const small = [200, 120];
  for (const name of ['logo-1.png', 'logo-2.png', odd, 'same.png'])
    project.paint(`ref/${name}`, small);
  project.paint('out/logo-1.png', small, [10, 10, 30, 20, 'red']);
  project.paint('out/logo-2.png', small, [90, 60, 30, 20, 'red']);
  project.paint(`out/${odd}`, small, [5, 5, 2, 2, 'green']);
  project.paint('out/same.png', small);
  project.paint('out/added.png', small);
  const tall = 'a/rather-long-name-of-a-very-tall-page-in-the-shop.png';
  project.paint(`ref/${tall}`, [1200, 9000]);
  project.paint(`out/${tall}`, [1200, 9000], [100, 200, 700, 300, 'gold'], [900, 8000, 9, 13, 'black']);
  project.write('ref/scope.csv', 'time,torque\n0,1\n1,2\n2,3\n');
  project.write('out/scope.csv', 'time,torque\n0,1\n1,9\n2,3\n');
  project.run(1, 'deltascope compare ref out --flip --report report.html');
}

async function open(hash = '', viewport = desk) {
  await page.goto('about:blank');
  await page.setViewport(viewport);
  await page.goto(`file://${project.path('report.html')}${hash}`);
}

const names = selector => page.$$eval(`.pair${selector} summary b`, found => found.map(name => name.textContent));
const shown = () => names(':not([hidden])');
const current = async () => (await names('.current'))[0];
const boxOf = selector => page.$eval(`.current ${selector}`, part => part.getBoundingClientRect().toJSON());
const middleOf = ({x, y, width, height}) => [x + width / 2, y + height / 2];
const scale = async () => (await boxOf('.stack')).width / 1200;
const tallPage = '#pair=a%2Frather-long-name-of-a-very-tall-page-in-the-shop.png';
const settled = () => page.evaluate(() => new Promise(done => setTimeout(() => requestAnimationFrame(done), 100)));

// The file that Save hands to the browser.
async function save(press) {
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    URL.createObjectURL = file => create(window.saved = file);
    HTMLAnchorElement.prototype.click = () => {};
  });
  await press('.save');
  return page.evaluate(() => window.saved?.text());
}

const checks = {
  async 'filters match verdicts and signals, and survive Back and a reload'() {
    await open();
    for (const [words, expected] of [['undefined', []], ['new', ['added.png']], ['TORQUE', ['scope.csv']]]) {
      await open();
      await page.type('[name=q]', words);
      assert.deepEqual(await shown(), expected);
    }
    await page.click('nav [value=pass]');
    assert.deepEqual(await shown(), []);
    await page.evaluate(() => history.back());
    await settled();
    await page.reload();
    assert.deepEqual(await shown(), ['scope.csv']);
    await open('#order=flip_mean');
    assert.deepEqual((await shown()).slice(-2), ['scope.csv', 'added.png']);
    await open('#pair=logo-1.png');
    await page.click('.current .alike');
    await settled();
    assert.deepEqual(await shown(), ['logo-1.png', 'logo-2.png']);
  },

  async 'keys go through the failures and the regions, each of which has a link'() {
    await open();
    await page.keyboard.type('j'.repeat(9));
    assert.equal(await current(), 'added.png');
    await open(tallPage);
    await page.keyboard.type('nn');
    assert.ok(await page.evaluate(() => location.hash.endsWith('&region=2')));
    await page.reload();
    const [frame, region] = [await boxOf('.frame'), await boxOf('rect.current')];
    assert.ok(region.width > 50 && region.top > frame.top && region.bottom < frame.bottom);
    // The overview is reduced, but here the picture has every pixel.
    const sharp = await page.evaluate(async ({x, y}) => {
      const patch = [...document.querySelectorAll('.current .test .patch')].find(each => {
        const box = each.getBoundingClientRect();
        return x > box.left && x < box.right && y > box.top && y < box.bottom;
      });
      await Object.assign(patch, {loading: 'eager'}).decode();
      return [patch.src.slice(0, 14), Math.round(patch.width / patch.naturalWidth)];
    }, region);
    assert.deepEqual(sharp, ['data:image/png', Math.round(await scale())]);
  },

  async 'zooming keeps what the user has'() {
    await open(tallPage);
    await page.click('.current [value=fit]');
    assert.ok((await boxOf('.stack')).height <= (await boxOf('.frame')).height + 1);
    await page.keyboard.type('n');
    await page.click('.current [value=in]');
    const zoomed = await scale();
    const [x, y] = middleOf(await boxOf('.frame'));
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x - 60, y - 30, {steps: 4});
    await page.mouse.up();
    assert.equal(await scale(), zoomed);
    await page.mouse.click(x, y);
    assert.ok(await scale() >= zoomed);

    await page.click('.current [value=wipe]');
    await page.$eval('.current .frame', frame => frame.scrollTo(9999, 0));
    await settled();
    const [frame, divider] = [await boxOf('.frame'), await boxOf('.divider')];
    assert.ok(Math.abs(divider.x - middleOf(frame)[0]) < 12);
    assert.ok((await boxOf('.tag.reference')).right < divider.x && (await boxOf('.tag.test')).left > divider.x);
  },

  async 'a phone shows everything, and a finger wipes and decides'() {
    await open(tallPage, phone);
    const clipped = await page.evaluate(() => [document.documentElement, ...document.querySelectorAll('.current :is(summary b, .figures dd)')]
        .filter(part => part.getBoundingClientRect().right > 390 || part.scrollWidth > 390).length);
    assert.equal(clipped, 0);
    await page.tap('.current [value=wipe]');
    await page.$eval('.current .frame', frame => frame.scrollIntoView({block: 'center'}));
    const [x, y] = middleOf(await boxOf('.frame'));
    const finger = await page.touchscreen.touchStart(x - 80, y);
    for (const step of [-40, 0, 40, 80])
      await finger.move(x + step, y);
    await settled();  // A finger that still moves flings the page, and the next tap only stops that.
    await finger.end();
    await settled();
    assert.ok(Math.abs((await boxOf('.divider')).x - x - 80) < 3);
    await page.$eval('.current .decide', row => row.scrollIntoView({block: 'center'}));
    await page.tap('.current [value=rejected]');
    assert.equal(await page.$eval('.current .decision', mark => mark.textContent), 'rejected');
    await page.evaluate(() => localStorage.clear());
  },

  async 'decisions survive a reload, and reach the references'() {
    await open('#pair=logo-1.png');
    await page.keyboard.type('ta');
    await open(`#${new URLSearchParams({pair: odd})}`);
    await page.keyboard.type('dm<b>Too green</b>\n');
    await open('#pair=added.png');
    await page.keyboard.type('a');
    await open('#decision=approved');
    assert.deepEqual(await shown(), ['logo-1.png', 'logo-2.png', 'added.png']);
    assert.equal(await save(button => page.click(button)), undefined);
    await page.type('[name=reviewer]', 'QA');
    project.write('decisions.json', await save(button => page.click(button)));

    project.paint('out/added.png', [9, 9]);
    assert.match(project.run(2, 'deltascope approve ref out --decisions decisions.json'), /REJECTED[^]*Approved 2 pairs[^]*added.png: .* stale/);
    project.run(0, 'cmp {ref,out}/logo-2.png && ! test -e ref/added.png');
    project.run(1, 'deltascope compare ref out --report report.html');
    await page.evaluate(() => localStorage.clear());
    await open('#pair=logo-2.png');
    assert.match(await page.$eval('.current', pair => pair.innerText), /Approved by QA on 20[^]*Before[^]*After/);
    await open(`#${new URLSearchParams({pair: odd})}`);
    assert.equal(await page.$eval('.current textarea', field => field.value), '<b>Too green</b>');
  },

  async 'nothing runs or is fetched that is not ours'() {
    await open();
    await page.$$eval('img', pictures => Promise.all(pictures.map(each => Object.assign(each, {loading: 'eager'}).decode())));
    assert.equal(await page.$('marquee'), null);
    assert.deepEqual(requests.filter(url => !/^(data|file|about):/.test(url)), []);
    assert.deepEqual(faults, []);
  },
};

test(process.argv[2], async context => {
  writeSuite();
  const isFirefox = process.argv[2].startsWith('firefox');
  const browser = await puppeteer.launch({
    browser: isFirefox ? 'firefox' : 'chrome',
    executablePath: project.run(0, `command -v ${process.argv[2]}`).trim(),
    args: !isFirefox && process.getuid() === 0 ? ['--no-sandbox'] : [],
    timeout: 120000,
  });
  try {
    page = await browser.newPage();
    page.on('request', request => requests.push(request.url()));
    page.on('pageerror', error => faults.push(error.message));
    for (const [title, check] of Object.entries(checks))
      await context.test(title, check);
  } finally {
    await browser.close();
  }
});
