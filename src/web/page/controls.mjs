// The controls for the render state of one pass. They hold no state of their own: they show what the library made
// of the source, and a change to one is a change to the source.
import {queueName} from './edits.mjs';

const FACTORS = ['Zero', 'One', 'SrcColor', 'SrcAlpha', 'DstColor', 'DstAlpha', 'OneMinusSrcColor', 'OneMinusSrcAlpha',
                 'OneMinusDstColor', 'OneMinusDstAlpha', 'SrcAlphaSaturate'];
const BLEND_OPS = ['Add', 'Sub', 'RevSub', 'Min', 'Max'];
const COLOR_MASKS = ['RGBA', 'RGB', 'R', 'G', 'B', 'A', '0'];
const BYTE = {min: 0, max: 255};

// A control sets the command `name`, or the word of it at `word`. `choices` is a list, or the limits of a number.
const control = (label, name, choices, word) => ({label, name, choices, word});

function stencilControls(settings) {
  const faces = (entry, choices) => (settings.has(`Stencil ${entry}`) ? [entry] : [`${entry}Front`, `${entry}Back`])
    .map(each => control(each, `Stencil ${each}`, choices));
  return [control('Ref', 'Stencil Ref', BYTE), ...faces('Comp', COMPARES), ...['Pass', 'Fail', 'ZFail'].flatMap(entry => faces(entry, STENCIL_OPS)),
          control('ReadMask', 'Stencil ReadMask', BYTE), control('WriteMask', 'Stencil WriteMask', BYTE)];
}

// Alpha has controls of its own only if the source treats it apart from colour.
function blendControls(settings) {
  const forAlpha = (name, controls) => settings.get(name).includes(',') ? controls : [];
  return [control('Source', 'Blend', FACTORS, 0), control('Destination', 'Blend', FACTORS, 1), control('BlendOp', 'BlendOp', BLEND_OPS, 0),
          ...forAlpha('Blend', [control('Source alpha', 'Blend', FACTORS, 2), control('Destination alpha', 'Blend', FACTORS, 3)]),
          ...forAlpha('BlendOp', [control('BlendOp alpha', 'BlendOp', BLEND_OPS, 1)]), control('ColorMask', 'ColorMask', COLOR_MASKS)];
}

const groupsOf = settings => ({
  Draw: [control('Queue', 'Queue', {min: 0, max: 5000}), control('Cull', 'Cull', ['Back', 'Front', 'Off'])],
  Depth: [control('ZTest', 'ZTest', COMPARES), control('ZWrite', 'ZWrite', ['On', 'Off']),
          control('Offset', 'Offset', {step: 'any'}, 0), control('Units', 'Offset', {step: 'any'}, 1)],
  Stencil: stencilControls(settings),
  Blend: blendControls(settings),
});

const USUAL = {
  'Queue': '2000', 'Cull': 'Back', 'ZTest': 'LEqual', 'ZWrite': 'On', 'Offset': '0', 'Units': '0', 'Ref': '0', 'Comp': 'Always', 'ReadMask': '255',
  'WriteMask': '255', 'Pass': 'Keep', 'Fail': 'Keep', 'ZFail': 'Keep', 'Source': 'One', 'Destination': 'Zero', 'BlendOp': 'Add', 'ColorMask': 'RGBA',
};

const usualValue = label => USUAL[label.replace(/(Front|Back| \w+)$/, '')];

function passLabel(outline, pass) {
  const names = pass.objects.slice(0, 3).map(index => outline.objects[index].name).join(', ') + (pass.objects.length > 3 ? ', …' : '');
  const role = pass.isReplacement ? ' (replacement)' : pass.role === 'redraw' ? ' (redraw)' : '';
  return `Draw ${pass.draws[0].number}: ${names}${role}, pass ${pass.index}${pass.name && ` ${pass.name}`}`;
}

export class Controls {
  #outline = null;
  #inputs = new Map(); // From each input to its control.
  #shape = '';
  #isToggledByUser = false;
  pass = null;

  // `onChange` is given the pass and a list of [name, value]. `onChoose` is given the pass that the user chose.
  constructor({onChange, onChoose}) {
    this.onChange = onChange;
    byId('state').querySelector('summary').onclick = () => this.#isToggledByUser = true;
    byId('pass').onchange = ({target}) => {
      this.#choose(this.#outline.passes[target.selectedIndex]);
      onChoose(this.pass);
    };
  }

  // The chosen pass stays chosen, wherever the new queues have put it. Otherwise one in that file is chosen.
  show(outline, file) {
    this.#outline = outline;
    byId('controls').disabled = !outline?.passes.length;
    if (!outline) return;
    const {passes} = outline, labels = passes.map(pass => passLabel(outline, pass));
    if (String(labels) !== String([...byId('pass').options].map(option => option.text))) byId('pass').replaceChildren(...labels.map(label => new Option(label)));
    this.#choose(passes.find(pass => pass.key === this.pass?.key) ?? passes.find(pass => pass.places.pass?.file === file) ?? passes.at(-1));
  }

  chooseFile(file) {
    const pass = [this.pass, ...this.#outline?.passes ?? []].find(each => each?.places.pass?.file === file);
    if (pass && this.#outline) this.#choose(pass);
  }

  // On a low screen the editor needs the room more, so the controls fold away, unless the user has said otherwise.
  makeRoom() {
    const LEAST_LINES = 9;
    if (this.#isToggledByUser) return;
    byId('state').open = true;
    byId('state').open = byId('editor').clientHeight > LEAST_LINES * parseFloat(getComputedStyle(byId('editor').querySelector('textarea')).lineHeight);
  }

  // Returns whether that draw has controls.
  chooseDraw(number) {
    const pass = this.#outline?.passes.find(each => each.draws.some(draw => draw.number === number));
    if (pass) this.#choose(pass);
    return Boolean(pass);
  }

  #choose(pass) {
    this.pass = pass ?? null;
    if (!pass) return;
    byId('pass').selectedIndex = this.#outline.passes.indexOf(pass);
    this.#build(groupsOf(pass.settings));
    for (const [input, {label, name, word}] of this.#inputs) {
      const whole = pass.settings.get(name), value = word === undefined ? whole : (whole === 'Off' ? 'One Zero' : whole).split(/[ ,]+/)[word];
      if (input.options && ![...input.options].some(option => option.value === value)) input.add(new Option(value));
      if (input.value !== value) input.value = value;
      input.classList.toggle('unusual', value !== usualValue(label));
    }
    byId('queue-name').textContent = queueName(Number(pass.settings.get('Queue')));
  }

  // The inputs are kept for as long as the same ones are needed, so that the focus stays in them.
  #build(groups) {
    const shape = JSON.stringify(groups);
    if (shape === this.#shape) return;
    this.#shape = shape;
    this.#inputs.clear();
    byId('settings').replaceChildren(...Object.entries(groups).map(([title, controls]) => {
      const group = element('div', 'settings', element('h3', '', title), element('div', '', controls.map(each => this.#labelled(each))));
      group.setAttribute('role', 'group');
      group.setAttribute('aria-label', title);
      return group;
    }));
  }

  #labelled(each) {
    const {label, choices} = each;
    const input = Array.isArray(choices) ? element('select', '', choices.map(choice => new Option(choice)))
      : Object.assign(element('input'), {type: 'number', required: true, ...choices});
    Object.assign(input, {name: label, onchange: () => input.reportValidity() && this.#change(each.name)});
    this.#inputs.set(input, each);
    const remark = label === 'Queue' ? Object.assign(element('i'), {id: 'queue-name'}) : [];
    return element('label', choices === FACTORS ? 'wide' : Array.isArray(choices) || label === 'Queue' ? '' : 'narrow', element('span', '', label, remark), input);
  }

  #words(name) {
    return [...this.#inputs].filter(([, each]) => each.name === name).map(([input]) => input.type === 'number' ? String(input.valueAsNumber) : input.value);
  }

  // "Blend Off" is "One Zero", except that it also switches BlendOp off.
  #change(name) {
    if (!name.startsWith('Blend')) return this.onChange(this.pass, [[name, this.#words(name).join(', ')]]);
    const factors = this.#words('Blend').join(' ').replace(/^(\w+ \w+) /, '$1, '), op = this.#words('BlendOp').join(', ');
    const blend = ['Blend', factors === 'One Zero' && op === 'Add' ? 'Off' : factors];
    this.onChange(this.pass, name === 'Blend' ? [blend] : [...factors === 'One Zero' ? [blend] : [], [name, op]]);
  }
}
