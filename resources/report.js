'use strict';

function press(buttons, chosen) {
  buttons.forEach(button => button.setAttribute('aria-pressed', button === chosen));
}

function setUpFilter(nav) {
  const buttons = nav.querySelectorAll('button');
  const decision = nav.querySelector('select');
  const search = nav.querySelector('input');
  const rows = [...document.querySelectorAll('.pair')].map(pair => ({
    pair,
    decision: pair.querySelector('.decision')?.textContent ??
        (pair.matches('.pass') ? '' : 'undecided'),
    text: [...pair.querySelectorAll('summary b, .gist, .diagnosis, .note, blockquote')]
        .map(part => part.textContent).join(' ').toLowerCase() + ` change:${pair.dataset.change}`,
  }));
  let verdict = '';

  function filter() {
    const words = search.value.toLowerCase().split(' ');
    let shown = 0;
    for (const row of rows) {
      const wanted = (!verdict || row.pair.classList.contains(verdict)) &&
          (!decision.value || row.decision === decision.value) &&
          words.every(word => row.text.includes(word));
      row.pair.hidden = !wanted;
      shown += wanted;
    }
    nav.querySelector('output').value =
        shown === rows.length ? '' : `${shown.toLocaleString('en')} shown`;
  }

  for (const button of buttons) {
    button.addEventListener('click', () => {
      verdict = button.value;
      press(buttons, button);
      filter();
    });
  }
  for (const button of document.querySelectorAll('.alike')) {
    button.addEventListener('click', () => {
      search.value = `change:${button.closest('.pair').dataset.change}`;
      filter();
      scrollTo(0, 0);
    });
  }
  decision.addEventListener('input', filter);
  search.addEventListener('input', filter);
}

// Pairs without the chosen figure come last.
function setUpOrder(select) {
  const rows = [...document.querySelectorAll('.pair')].map(
      pair => ({pair, keys: new URLSearchParams((pair.dataset.keys ?? '').replaceAll('+', ''))}));
  select.addEventListener('input', () => {
    const key = row => Number(row.keys.get(select.value) ?? -1);
    const sorted = [...rows].sort((a, b) => key(b) - key(a));
    document.querySelector('main').prepend(...sorted.map(row => row.pair));
  });
}

function setUpViewer(viewer) {
  const frame = viewer.querySelector('.frame');
  const stack = viewer.querySelector('.stack');
  const slider = viewer.querySelector('input');
  const width = Number(viewer.style.getPropertyValue('--width'));
  const scale = () => stack.clientWidth / width;
  const middle = () => {
    const box = frame.getBoundingClientRect();
    return {clientX: box.x + frame.clientWidth / 2, clientY: box.y + frame.clientHeight / 2};
  };
  const pixelAt = point => {
    const box = stack.getBoundingClientRect();
    return {x: (point.clientX - box.x) / scale(), y: (point.clientY - box.y) / scale()};
  };

  // Afterwards the image's `pixel` lies at `point` of the window.
  function zoom(factor, point = null, pixel = pixelAt(point ?? middle())) {
    stack.style.width = `${Math.max(32, width * Math.min(factor, 64))}px`;
    const target = point ?? middle();
    const box = stack.getBoundingClientRect();
    frame.scrollBy(box.x + pixel.x * scale() - target.clientX,
                   box.y + pixel.y * scale() - target.clientY);
  }

  function wipe(percent) {
    slider.value = percent;
    viewer.style.setProperty('--wipe', `${slider.value}%`);
  }

  const views = viewer.querySelectorAll('.views button');
  for (const button of views) {
    button.addEventListener('click', () => {
      viewer.dataset.view = button.value;
      press(views, button);
    });
  }
  viewer.querySelector('.zoom').addEventListener('click', ({target}) => {
    if (target.value === 'fit')
      stack.style.width = '';
    else if (target.value)
      zoom({out: scale() / 2, one: 1, in: scale() * 2}[target.value]);
  });
  for (const region of viewer.querySelectorAll('rect')) {
    // A single pixel must still be easy to see and to click.
    if (Math.max(region.width.baseVal.value, region.height.baseVal.value) < width / 150)
      region.classList.add('tiny');
    region.addEventListener('click', () => {
      const box = region.getBBox();
      const fitting = Math.min(frame.clientWidth / box.width, innerHeight * 0.7 / box.height);
      zoom(Math.min(16, fitting * 0.7), null, {x: box.x + box.width / 2, y: box.y + box.height / 2});
    });
  }
  slider?.addEventListener('input', () => wipe(slider.value));
  frame.addEventListener('wheel', event => {
    if (!event.ctrlKey)
      return;
    event.preventDefault();
    zoom(scale() * (event.deltaY < 0 ? 1.25 : 0.8), event);
  }, {passive: false});
  for (const type of ['pointerdown', 'pointermove']) {
    stack.addEventListener(type, event => {
      if (event.buttons === 1 && viewer.dataset.view === 'wipe')
        wipe(100 * pixelAt(event).x / width);
      else if (event.buttons === 1)
        frame.scrollBy(-event.movementX, -event.movementY);
    });
  }
  // Enlarged pictures show their pixels; reduced ones stay smooth.
  new ResizeObserver(() => stack.classList.toggle('enlarged', scale() > 1)).observe(stack);
}

function addThumbnail(pair) {
  const picture = pair.querySelector('img.difference') ?? pair.querySelector('img');
  if (picture)
    pair.querySelector('.badge').after(Object.assign(new Image(), {loading: 'lazy', alt: '', src: picture.src}));
}

document.querySelectorAll('.pair:not(.pass)').forEach(addThumbnail);
document.querySelectorAll('nav').forEach(setUpFilter);
document.querySelectorAll('.viewer').forEach(setUpViewer);
document.querySelectorAll('.order').forEach(setUpOrder);
