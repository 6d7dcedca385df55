// Decisions: kept by the browser under each pair's name and hashes, and saved as a file.

class Review {
  footer = document.querySelector('footer');
  reviewer = this.footer.querySelector('input');

  constructor(report) {
    this.report = report;
    this.pairs = report.pairs.filter(pair => pair.element.dataset.key);
    this.groups = new Map();
    for (const pair of this.pairs.filter(each => each.change))
      this.groups.set(pair.change, (this.groups.get(pair.change) ?? new Set()).add(pair));
    this.pairs.forEach(pair => this.setUpPair(pair));
    this.footer.hidden = this.pairs.length === 0;
    this.reviewer.value = this.load('reviewer') ?? '';
    this.reviewer.addEventListener('input', () => this.store('reviewer', this.reviewer.value));
    this.footer.querySelector('.save').addEventListener('click', () => this.save());
    for (const button of all('.group button', this.footer))
      button.addEventListener('click', () => report.step(Number(button.value)));
    this.count();
  }

  load(key) {
    try {
      return JSON.parse(localStorage.getItem(`deltascope:${key}`));
    } catch {
      return null;
    }
  }

  store(key, value) {
    try {
      localStorage.setItem(`deltascope:${key}`, JSON.stringify(value));
    } catch {
      this.say('This browser keeps nothing for this page: save your decisions before you leave it.');
    }
  }

  say(text) {
    Object.assign(this.footer.querySelector('[role=status]'), {textContent: text, hidden: !text});
  }

  // Those with the same change, but for those that were decided otherwise.
  alike(pair) {
    return [...this.groups.get(pair.change) ?? []].filter(
        other => other !== pair && ['undecided', pair.decision].includes(other.decision));
  }

  setUpPair(pair) {
    const {element} = pair;
    const controls = document.querySelector('template').content.firstElementChild.cloneNode(true);
    const comment = controls.querySelector('textarea');
    element.querySelector('summary').after(controls);
    element.querySelector('blockquote')?.remove();
    const others = (this.groups.get(pair.change)?.size ?? 1) - 1;
    if (others > 0)
      controls.querySelector('.together span').textContent = `With the ${others} alike`;
    else
      controls.querySelector('.together').remove();
    for (const button of all('button', controls))
      button.addEventListener('click', () => this.decide(pair, button.value));
    comment.addEventListener('input', () => {
      for (const each of this.reach(pair))
        this.change(each, {comment: comment.value});
      this.count();
    });
    // What the report holds may be newer than what this browser remembers.
    const kept = this.load(element.dataset.key);
    if (kept?.decided > (element.dataset.decided ?? ''))
      Object.assign(pair, {own: kept, decision: kept.decision, comment: kept.comment});
    this.show(pair);
  }

  reach(pair) {
    return pair.element.querySelector('.together input')?.checked ? [pair, ...this.alike(pair)] : [pair];
  }

  change(pair, values) {
    Object.assign(pair, values);
    const decided = new Date().toISOString().replace(/\.\d+/, '');
    pair.own = {decision: pair.decision, comment: pair.comment, decided};
    this.store(pair.element.dataset.key, pair.own);
    this.show(pair);
  }

  // The same decision again takes it back.
  decide(pair, wanted) {
    if (!pair?.element.querySelector(`.decide [value=${wanted}]`))
      return;
    const decision = pair.decision === wanted ? 'undecided' : wanted;
    const pairs = this.reach(pair);
    pairs.forEach(each => this.change(each, {decision}));
    this.count();
    // A rejection stays open for its comment.
    if (decision === 'approved')
      this.report.step(1, next => next.decision === 'undecided' && (pair.doubtful || !next.doubtful));
  }

  show({element, decision, comment, own}) {
    const word = decision === 'undecided' ? '' : decision;
    Object.assign(element.querySelector('.decision'), {textContent: word, className: `decision ${word}`});
    press(all('.decide button', element), decision);
    const field = element.querySelector('textarea');
    if (field.value !== comment)
      field.value = comment;
    if (own)
      element.querySelector('.decided')?.remove();
  }

  made() {
    return this.pairs.filter(({own}) => own && (own.decision !== 'undecided' || own.comment));
  }

  count() {
    const having = decision => this.report.pairs.filter(pair => pair.decision === decision).length;
    this.footer.querySelector('output').value =
        `${having('approved')} approved, ${having('rejected')} rejected, ${having('undecided')} to go`;
    this.footer.querySelector('.save').disabled = this.made().length === 0;
  }

  save() {
    const reviewer = this.reviewer.value = this.reviewer.value.trim();
    if (!this.reviewer.reportValidity())
      return;
    const lines = this.made().map(({element, own}) =>
      JSON.stringify({...JSON.parse(element.dataset.key), ...own, reviewer}));
    const file = new Blob([`{"format": 2, "decisions": [\n${lines.join(',\n')}\n]}\n`],
                          {type: 'application/json'});
    Object.assign(document.createElement('a'),
                  {href: URL.createObjectURL(file), download: 'decisions.json'}).click();
    this.say('Send decisions.json to whoever has the files. They drop it on Deltascope, or give it ' +
             'to "deltascope approve" with --decisions.');
  }
}
