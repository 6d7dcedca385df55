// Added to a report by reports_test.cpp: uses it as a reader would, and prints what happens.
addEventListener('load', async () => {
  const one = selector => document.querySelector(selector);
  const all = selector => [...document.querySelectorAll(selector)];
  const names = () => all('.pair:not([hidden]) summary b').map(name => name.textContent).join('|');
  const say = (what, value) => console.log(`${what}: ${value};`);
  const type = (input, value) => {
    input.value = value;
    input.dispatchEvent(new Event('input'));
  };

  say('order', names());
  say('comment', one('blockquote').textContent);
  one('nav [value=new]').click();
  say('new', names());
  one('nav button').click();
  type(one('nav input'), 'WORSE');
  say('search', names());
  type(one('nav input'), '');
  type(one('nav select'), 'rejected');
  say('rejected', names());
  type(one('nav select'), '');
  type(one('.order'), 'flip_mean');
  say('by FLIP', names().split('|')[0]);
  type(one('.order'), '');

  all('.pair').forEach(pair => pair.open = true);
  const style = selector => getComputedStyle(one(`.viewer ${selector}`));
  one('[value=wipe]').click();
  type(one('.viewer input'), 25);
  say('wipe', `${style('img.test').clipPath} ${style('.difference').visibility}`);
  one('[value=flip]').click();
  say('flip', style('img.test').animationName);
  one('[value=one]').click();
  one('[value=in]').click();
  say('zoom', one('.stack').clientWidth);

  await Promise.all(all('img').map(img => Object.assign(img, {loading: 'eager'}).decode()));
  say('plots', all('.plot img').length > 0);
  say('crops', all('.crop img').map(img => `${img.naturalWidth}x${img.naturalHeight}`)[0]);
  say('requests', performance.getEntriesByType('resource').length);
  say('injected', all('marquee').length);
});
