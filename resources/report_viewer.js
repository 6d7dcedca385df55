// One pair's pictures: the views, zooming, panning and the regions.

class Viewer {
  // `regionShown` gets the number of each region that the user goes to.
  constructor(element, regionShown) {
    this.element = element;
    this.regionShown = regionShown;
    this.frame = element.querySelector('.frame');
    this.stack = element.querySelector('.stack');
    this.slider = element.querySelector('input');
    this.views = all('.views button', element);
    this.regions = all('rect[data-region]', element);
    this.width = Number(element.style.getPropertyValue('--width'));
    this.height = Number(element.style.getPropertyValue('--height'));
    all('[data-patch]', element.parentElement).forEach(crop => this.addPatch(crop));
    this.setUpControls();
    this.setUpDragging();
    new ResizeObserver(() => {
      // Enlarged pictures show their pixels; reduced ones stay smooth.
      this.stack.classList.toggle('enlarged', this.scale > 1);
      this.placeDivider();
    }).observe(this.stack);
  }

  get scale() {
    return this.stack.getBoundingClientRect().width / this.width;
  }

  get fittingScale() {
    const tallest = parseFloat(getComputedStyle(this.frame).maxHeight) - 1;
    return Math.min(this.frame.offsetWidth / this.width, tallest / this.height);
  }

  // The stretch of the window in which the picture can be seen.
  get visible() {
    const picture = this.stack.getBoundingClientRect();
    const {left} = this.frame.getBoundingClientRect();
    return {from: Math.max(picture.left, left), to: Math.min(picture.right, left + this.frame.clientWidth)};
  }

  // A crop has every pixel, so it is laid over an overview that is reduced or a JPEG.
  addPatch(crop) {
    const [x, y, dx, dy] = crop.dataset.patch.split(' ').map(Number);
    const [width, height] = ['--width', '--height'].map(name => crop.style.getPropertyValue(name));
    all('img', crop).forEach((picture, side) => {
      const patch = Object.assign(picture.cloneNode(), {alt: '', className: 'patch'});
      Object.assign(patch.style, {
        left: `${100 * (side === 0 ? x - dx : x) / this.width}%`,
        top: `${100 * (side === 0 ? y - dy : y) / this.height}%`,
        width: `${100 * width / this.width}%`,
        height: `${100 * height / this.height}%`,
      });
      this.stack.children[side].append(patch);
    });
  }

  setUpControls() {
    for (const button of this.views)
      button.addEventListener('click', () => this.showView(button.value));
    this.element.querySelector('.zoom').addEventListener('click', ({target}) => {
      if (target.value === 'fit')
        this.fit();
      else if (target.value)
        this.zoom({out: this.scale / 2, one: 1, in: this.scale * 2}[target.value]);
    });
    for (const region of this.regions) {
      // A single pixel must still be easy to see and to click.
      if (Math.max(region.width.baseVal.value, region.height.baseVal.value) < this.width / 150)
        region.classList.add('tiny');
      region.addEventListener('keydown', event => {
        if (event.key === 'Enter' || event.key === ' ') {
          event.preventDefault();
          this.showRegion(region.dataset.region);
        }
      });
    }
    this.slider?.addEventListener('input', () => this.placeDivider());
    this.frame.addEventListener('scroll', () => this.placeDivider());
    this.frame.addEventListener('wheel', event => {
      if (!event.ctrlKey)
        return;
      event.preventDefault();
      this.zoom(this.scale * (event.deltaY < 0 ? 1.25 : 0.8), event);
    }, {passive: false});
  }

  // A finger pans by the browser's own scrolling.
  setUpDragging() {
    let drag = null;
    const follow = event => {
      if (this.element.dataset.view === 'wipe') {
        const {from, to} = this.visible;
        this.slider.value = 100 * (event.clientX - from) / (to - from);
        this.placeDivider();
      } else if (event.pointerType === 'mouse') {
        this.frame.scrollBy(drag.last.clientX - event.clientX, drag.last.clientY - event.clientY);
      }
      drag.last = event;
      drag.moved ||= Math.hypot(event.clientX - drag.first.clientX, event.clientY - drag.first.clientY) > 5;
    };
    this.stack.addEventListener('pointerdown', event => {
      if (event.button !== 0)
        return;
      drag = {first: event, last: event, region: event.target.dataset.region};
      this.stack.setPointerCapture(event.pointerId);
      follow(event);
    });
    this.stack.addEventListener('pointermove', event => drag && follow(event));
    this.stack.addEventListener('pointercancel', () => drag = null);
    this.stack.addEventListener('pointerup', () => {
      if (drag?.region && !drag.moved)
        this.showRegion(drag.region, this.scale);
      drag = null;
    });
  }

  showView(view) {
    this.element.dataset.view = view;
    press(this.views, view);
  }

  nextView() {
    const index = this.views.findIndex(button => button.value === this.element.dataset.view);
    this.views[(index + 1) % this.views.length]?.click();
  }

  // The divider splits what can be seen, so each tag always stands over its own picture.
  placeDivider() {
    if (!this.slider)
      return;
    const {from, to} = this.visible;
    const {left} = this.stack.getBoundingClientRect();
    const frame = this.frame.getBoundingClientRect();
    const divider = from + (to - from) * this.slider.value / 100;
    this.element.style.setProperty('--wipe', `${divider - left}px`);
    this.element.style.setProperty('--divider', `${divider - frame.left}px`);
  }

  middle() {
    const box = this.frame.getBoundingClientRect();
    return {clientX: box.x + this.frame.clientWidth / 2, clientY: box.y + this.frame.clientHeight / 2};
  }

  pixelAt(point) {
    const box = this.stack.getBoundingClientRect();
    return {x: (point.clientX - box.x) / this.scale, y: (point.clientY - box.y) / this.scale};
  }

  // Afterwards the image's `pixel` lies at `point` of the window.
  zoom(scale, point = null, pixel = this.pixelAt(point ?? this.middle())) {
    const least = Math.min(this.fittingScale, 32 / this.width);
    this.stack.style.width = `${this.width * Math.min(Math.max(scale, least), 64)}px`;
    const target = point ?? this.middle();
    const box = this.stack.getBoundingClientRect();
    this.frame.scrollBy(box.x + pixel.x * this.scale - target.clientX,
                        box.y + pixel.y * this.scale - target.clientY);
    this.placeDivider();
  }

  fit() {
    this.zoom(this.fittingScale);
  }

  showRegion(number, leastScale = this.fittingScale) {
    const region = this.regions.find(each => each.dataset.region === number);
    if (!region)
      return;
    const [x, y, width, height] = ['x', 'y', 'width', 'height'].map(name => region[name].baseVal.value);
    const filling = Math.min(this.frame.offsetWidth / width, innerHeight * 0.6 / height);
    this.zoom(Math.max(leastScale, Math.min(12, filling * 0.7)), null, {x: x + width / 2, y: y + height / 2});
    this.region?.classList.remove('current');
    (this.region = region).classList.add('current');
    this.frame.scrollIntoView({block: 'nearest'});
    this.regionShown(number);
  }

  stepRegion(by) {
    const from = this.region ? this.regions.indexOf(this.region) : Math.min(-by, 0);
    this.showRegion(this.regions.at((from + by) % this.regions.length)?.dataset.region);
  }
}
