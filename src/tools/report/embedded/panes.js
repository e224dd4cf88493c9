// The three pictures, which share one zoom and one chosen pixel.
'use strict';

const MOST_SWATCHES = 16;
const cssColor = rgb => `#${rgb.toString(16).padStart(6, '0')}`;
const legendItem = (color, label) => element('span', '', swatch(color), label);

// Calls `colorAt` for each pixel; it gives 0xRRGGBB.
function fillImage(image, colorAt) {
  for (let pixel = 0, data = image.data; pixel < PIXELS; pixel++) {
    const rgb = colorAt(pixel);
    data[4 * pixel] = rgb >> 16;
    data[4 * pixel + 1] = rgb >> 8 & 255;
    data[4 * pixel + 2] = rgb & 255;
    data[4 * pixel + 3] = 255;
  }
}

// For each pixel, the outcome of the step's fragment that got furthest; OUTCOMES.length if it has none.
function outcomesOf(index) {
  const progress = [5, 3, 4, 2, 1, 0];
  const outcomes = new Uint8Array(PIXELS).fill(OUTCOMES.length);
  for (const i of recorded.byStep.subarray(recorded.firsts[index], recorded.firsts[index + 1])) {
    const pixel = recorded.pixels[i], outcome = outcomeOf(recorded.columns[FLAGS][i]);
    if (progress[outcome] > progress[outcomes[pixel]]) outcomes[pixel] = outcome;
  }
  return outcomes;
}

// Each of these fills the image, and returns the legend's elements.

function paintColor(image, buffers, overlay) {
  const rgbAt = pixel => buffers.byteAt(pixel, 0) << 16 | buffers.byteAt(pixel, 1) << 8 | buffers.byteAt(pixel, 2);
  if (!overlay) {
    fillImage(image, rgbAt);
    return [];
  }
  const style = getComputedStyle(document.documentElement);
  const tints = OUTCOMES.map(name => parseInt(style.getPropertyValue(`--${name}`).trim().slice(1), 16));
  const outcomes = outcomesOf(buffers.steps - 1);
  const counts = new Uint32Array(OUTCOMES.length + 1);
  const quarter = rgb => rgb >> 2 & 0x3F3F3F;
  fillImage(image, pixel => {
    const outcome = outcomes[pixel];
    counts[outcome]++;
    return quarter(rgbAt(pixel)) + (outcome < tints.length ? 3 * quarter(tints[outcome]) : quarter(rgbAt(pixel)));
  });
  const items = OUTCOMES.flatMap((name, outcome) =>
    counts[outcome] ? [legendItem(`var(--${name})`, `${name} ${counts[outcome].toLocaleString('en')} px`)] : []);
  return items.length ? items : [element('span', 'faint', 'This step has no fragments in the picture.')];
}

function paintDepth(image, buffers) {
  const {knots, ramp} = frame;
  fillImage(image, pixel => {
    const distance = buffers.distanceAt(pixel);
    if (distance === Infinity) return 0;
    let knot = 0;
    while (knot + 2 < knots.length && distance > knots[knot + 1]) knot++;
    const along = knots.length < 2 ? 0 : (knot + (distance - knots[knot]) / (knots[knot + 1] - knots[knot])) / (knots.length - 1);
    return ramp[Math.round(clamp(along, 0, 1) * (ramp.length - 1))];
  });
  const bar = painted(element('div'), knots.length < 2 ? cssColor(ramp[0]) : `linear-gradient(90deg, ${ramp.map(cssColor)})`);
  const ticks = element('div', '', knots.map(knot => element('span', '', rounded(knot, 3))));
  const scale = knots.length ? [element('span', 'faint', frame.isScene ? 'distance' : 'z'), element('div', 'ramp', bar, ticks)] : [];
  return [...scale, legendItem('#000', 'far')];
}

function paintStencil(image, buffers) {
  const counts = new Uint32Array(256);
  fillImage(image, pixel => {
    counts[buffers.stencilAt(pixel)]++;
    return frame.stencilColors[buffers.stencilAt(pixel)];
  });
  if (!HAS_STENCIL) return [element('span', 'faint', 'There is no stencil buffer.')];
  const values = [...counts.keys()].filter(value => counts[value]);
  const items = values.slice(0, MOST_SWATCHES).map(value => legendItem(cssColor(frame.stencilColors[value]), String(value)));
  return values.length > MOST_SWATCHES ? [...items, `+${values.length - MOST_SWATCHES} more`] : items;
}

const PANE_KINDS = [
  {paint: paintColor, read: (buffers, pixel) => tuple([0, 1, 2, 3].map(channel => buffers.channelAt(pixel, channel)))},
  {paint: paintDepth, read: (buffers, pixel) => depthText(buffers.depthAt(pixel), buffers.distanceAt(pixel))},
  {paint: paintStencil, read: (buffers, pixel) => String(buffers.stencilAt(pixel))},
];

// Setting a text makes the page be laid out again, even if it is the same text.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Setting a size makes a new canvas, even if it is the same size.
function resizeCanvas(canvas, width, height) {
  return canvas.width === width && canvas.height === height ? canvas : Object.assign(canvas, {width, height});
}

// `view` has the picture's size, the zoom, the point of the picture in the middle (centerX, centerY) and
// the chosen pixel (x, y).
class Pane {
  constructor(figure, kind, view) {
    Object.assign(this, {figure, kind, view, canvas: figure.querySelector('canvas')});
    this.picture = document.createElement('canvas');
  }

  put(image) {
    resizeCanvas(this.picture, image.width, image.height).getContext('2d').putImageData(image, 0, 0);
  }

  paint(buffers, overlay) {
    const image = new ImageData(frame.width, frame.height);
    this.figure.querySelector('.legend').replaceChildren(...this.kind.paint(image, buffers, overlay));
    this.put(image);
  }

  // In CSS pixels: the size of one of the picture's, and where its top left is.
  placement() {
    const {width, height} = this.canvas.getBoundingClientRect();
    const scale = Math.min(width / this.view.width, height / this.view.height) * this.view.zoom;
    return {width, height, scale, left: width / 2 - this.view.centerX * scale, top: height / 2 - this.view.centerY * scale};
  }

  // The point of the picture under the pointer.
  pointAt(event) {
    const box = this.canvas.getBoundingClientRect();
    const {scale, left, top} = this.placement();
    return [(event.clientX - box.left - left) / scale, (event.clientY - box.top - top) / scale];
  }

  // Without buffers, the chosen pixel's value is left blank.
  show(buffers) {
    const {width, height, scale, left, top} = this.placement();
    const {x, y} = this.view;
    this.canvas.classList.toggle('zoomed', this.view.zoom > 1);
    const pen = resizeCanvas(this.canvas, Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)).getContext('2d');
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width + 1, height + 1);
    pen.imageSmoothingEnabled = scale * devicePixelRatio < 1.5;
    pen.imageSmoothingQuality = buffers ? 'high' : 'low';
    pen.drawImage(this.picture, left, top, this.view.width * scale, this.view.height * scale);
    const side = Math.max(scale + 3, 11);
    for (const [color, thickness] of [['#000', 4], ['#fff', 2]]) {
      Object.assign(pen, {strokeStyle: color, lineWidth: thickness});
      pen.strokeRect(left + (x + 0.5) * scale - side / 2, top + (y + 0.5) * scale - side / 2, side, side);
    }
    setText(this.figure.querySelector('output'), buffers ? this.kind.read(buffers, y * frame.width + x) : '');
  }
}
