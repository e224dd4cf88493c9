// What the scene is about or the exercise asks, and whether each of its expectations holds.
import {fileName} from './project.mjs';

const capitalised = text => text.charAt(0).toUpperCase() + text.slice(1);
const sentence = text => capitalised(/[.!?]$/.test(text) ? text : `${text}.`);

export function showTitle({start, scene}) {
  byId('brief-title').textContent = scene !== start.scene ? fileName(scene) : start.solution ? 'Your task.' : sentence(start.title);
  byId('solution').hidden = scene !== start.scene || !start.solution;
}

export function showStart(start) {
  const diffLine = text => element('div', {'+': 'added', '-': 'removed'}[text[0]] ?? '', text || ' ');
  byId('about').textContent = '';
  byId('solution').open = false;
  byId('solution').querySelector('pre').replaceChildren(...start.solution?.split('\n').map(diffLine) ?? []);
  showExpectations([], false);
}

// Until the next showExpectations, the grade is that of older files.
export function showDescription(outline) {
  if (outline) byId('about').textContent = outline.description ?? '';
  byId('grading').classList.toggle('outdated', !outline);
  if (!outline) byId('brief').classList.remove('solved');
}

function expectationItem({description, failure, pixel, object}) {
  const subject = description ?? (pixel ? `the pixel at (${pixel.join(', ')})` : `what "${object}" writes`);
  const mark = Object.assign(element('b', '', failure ? '✗' : '✓'), {role: 'img', ariaLabel: failure ? 'fails' : 'holds'});
  const why = failure && pixel ? [' ', actionButton('Why?', () => choosePixel(...pixel), 'link')] : [];
  return element('li', failure ? 'fails' : 'holds', mark, sentence(subject), failure ? element('span', 'faint', ` ${sentence(failure)}`) : [], why);
}

// `isMoved` says that a camera or an object has left its place, which may be all that is wrong.
export function showExpectations(expectations, isMoved) {
  const total = expectations.length, held = expectations.filter(({failure}) => !failure).length;
  byId('grading').hidden = total === 0;
  byId('brief').classList.toggle('solved', total > 0 && held === total);
  byId('grade').textContent = held < total ? `${held} of ${total} expectation${total > 1 ? 's' : ''} hold${held === 1 ? 's' : ''}.`
    : total > 1 ? `All ${total} expectations hold.` : 'The expectation holds.';
  byId('expectations').replaceChildren(...expectations.map(expectationItem));
  byId('moved').hidden = !isMoved || held === total;
}
