// The list of pairs: its filters and order, its links, and the keys.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function press(buttons, value) {
  buttons.forEach(button => button.setAttribute('aria-pressed', button.value === value));
}

class Pair {
  constructor(element) {
    this.element = element;
    this.name = element.querySelector('summary b').textContent;
    this.passes = element.matches('.pass');
    this.doubtful = ['flaky', 'unsteady'].includes(element.querySelector('.mark')?.textContent);
    this.change = element.dataset.change;
    this.figures = new URLSearchParams((element.dataset.keys ?? '').replaceAll('+', ''));
    this.decision = element.querySelector('.decision').textContent || (this.passes ? '' : 'undecided');
    this.comment = element.querySelector('blockquote')?.textContent ?? '';
    this.words = [
      ...all('.badge, .label, summary b, .gist, .mark, .diagnosis, .note', element)
          .map(part => part.textContent),
      element.dataset.signals ?? '',
      this.change ? `change:${this.change}` : '',
    ].join(' ');
  }

  matches({verdict, decision, q}) {
    const text = `${this.words} ${this.comment}`.toLowerCase();
    return (!verdict || this.element.classList.contains(verdict)) &&
        (!decision || this.decision === decision) &&
        (q ?? '').toLowerCase().split(' ').every(word => text.includes(word));
  }

  link(region) {
    return `#${new URLSearchParams({pair: this.name, ...(region && {region})})}`;
  }
}

// The address holds the filters and the place, so links, Back and reloading all restore them.
class Report {
  pairs = all('.pair').map(element => new Pair(element));
  nav = document.querySelector('nav');
  current = null;
  shown = this.pairs;

  get state() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  }

  start() {
    this.review = new Review(this);
    this.pairs.forEach(pair => this.setUpPair(pair));
    if (this.nav)
      this.setUpFilters();
    addEventListener('hashchange', () => this.restore());
    addEventListener('keydown', event => this.takeKey(event));
    history.scrollRestoration = 'manual';
    this.restore();
  }

  setUpPair(pair) {
    const {element} = pair;
    const picture = element.querySelector('.difference img') ?? element.querySelector('img');
    if (picture) {
      element.querySelector('.badge').after(
          Object.assign(new Image(), {loading: 'lazy', alt: '', src: picture.src}));
    }
    element.querySelector('summary').append(Object.assign(document.createElement('a'),
        {className: 'link', textContent: '#', title: 'Link to this pair', href: pair.link()}));
    for (const link of all('a[data-region]', element))
      link.href = pair.link(link.dataset.region);
    for (const viewer of all('.viewer', element))
      pair.viewer = new Viewer(viewer, region => this.remember({pair: pair.name, region}));
    for (const type of ['focusin', 'pointerdown'])
      element.addEventListener(type, () => this.mark(pair));
  }

  setUpFilters() {
    const change = (values, isNewEntry) => {
      this.remember({...values, pair: '', region: ''}, isNewEntry);
      this.filter();
    };
    for (const button of all('button', this.nav))
      button.addEventListener('click', () => change({verdict: button.value}, true));
    // A search is one step of the history, however many letters it has.
    for (const field of all('[name]', this.nav)) {
      field.addEventListener('input', () =>
        change({[field.name]: field.value}, field.name !== 'q' || !this.state.q));
    }
  }

  remember(values, isNewEntry = false) {
    const kept = Object.entries({...this.state, ...values}).filter(([, value]) => value);
    history[isNewEntry ? 'pushState' : 'replaceState'](null, '', `#${new URLSearchParams(kept)}`);
  }

  restore() {
    const {state} = this;
    for (const field of this.nav ? all('[name]', this.nav) : [])
      field.value = state[field.name] ?? '';
    this.filter();
    const pair = this.pairs.find(each => each.name === state.pair);
    if (!pair)
      return scrollTo(0, 0);
    this.goTo(pair, state.region);
  }

  // Pairs without the figure of the order come last.
  filter() {
    const {state} = this;
    const figure = pair => Number(pair.figures.get(state.order) ?? -1);
    const sorted = [...this.pairs].sort((a, b) => figure(b) - figure(a));
    if (state.order !== this.order)
      document.querySelector('main').append(...sorted.map(pair => pair.element));
    this.order = state.order;
    for (const pair of sorted)
      pair.element.hidden = !pair.matches(state) && pair.name !== state.pair;
    this.shown = sorted.filter(pair => !pair.element.hidden);
    if (!this.nav)
      return;
    press(all('button', this.nav), state.verdict ?? '');
    this.nav.querySelector('output').value = this.shown.length === sorted.length
        ? '' : `${this.shown.length.toLocaleString('en')} shown`;
  }

  mark(pair) {
    this.current?.element.classList.remove('current');
    this.current = pair;
    pair.element.classList.add('current');
  }

  goTo(pair, region) {
    this.mark(pair);
    pair.element.open = true;
    pair.element.querySelector('summary').focus({preventScroll: true});
    pair.element.scrollIntoView();
    this.remember({pair: pair.name, region});
    if (region)
      pair.viewer?.showRegion(region);
  }

  // Through the pairs that did not pass, or through all if the filter leaves none of those.
  step(by, isWanted = () => true) {
    const failing = this.shown.some(pair => !pair.passes);
    const list = by > 0 ? this.shown : [...this.shown].reverse();
    const next = list.slice(list.indexOf(this.current) + 1)
        .find(pair => !(failing && pair.passes) && isWanted(pair));
    if (!next)
      return;
    if (this.current)
      this.current.element.open = false;
    this.goTo(next);
  }

  takeKey(event) {
    if (event.target.matches('input:not([type=checkbox], [type=range]), select, textarea')) {
      if (event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey)) {
        event.preventDefault();
        event.target.blur();
      }
      return;
    }
    // Nobody decides about a pair whose pictures are not on show.
    const open = this.current?.element.open && !this.current.element.hidden ? this.current : null;
    const action = {
      'j': () => this.step(1),
      'k': () => this.step(-1),
      'n': () => open?.viewer?.stepRegion(1),
      'p': () => open?.viewer?.stepRegion(-1),
      'v': () => open?.viewer?.nextView(),
      'f': () => open?.viewer?.fit(),
      'a': () => this.review.decide(open, 'approved'),
      'd': () => this.review.decide(open, 'rejected'),
      't': () => open?.element.querySelector('.together input')?.click(),
      'm': () => open?.element.querySelector('textarea')?.focus(),
      '/': () => this.nav?.querySelector('input').focus(),
    }[event.key.toLowerCase()];
    const repeatsADecision = event.repeat && 'ad'.includes(event.key.toLowerCase());
    if (action && !repeatsADecision && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }
}
