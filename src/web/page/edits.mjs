// Decides where in the user's files a control or a tried fix is written. Each function takes a project and the
// outline of it, and returns the changed project.
import {EditError, getValue, setValue} from './json-source.mjs';
import {relativePath} from './project.mjs';
import {movePass, setQueueTag, setState} from './shader-source.mjs';

const QUEUES = [['Background', 1000], ['Geometry', 2000], ['AlphaTest', 2450], ['Transparent', 3000], ['Overlay', 4000]];

// As a shader's tag has it, such as "Geometry+1".
export function queueName(queue) {
  const [name, base] = QUEUES.findLast(([, number]) => number - 200 <= queue) ?? QUEUES[0];
  return queue === base ? name : `${name}${queue > base ? '+' : ''}${queue - base}`;
}

export const sceneValue = (project, path) => getValue(project.read(project.scene), path);
export const withSceneValue = (project, path, value) => project.withEdit(project.scene, text => setValue(text, path, value));

const jsonOf = word => Number.isNaN(Number(word)) ? word : Number(word);
const samePlace = (a, b) => Boolean(a && b) && a.file === b.file && String(a.path) === String(b.path);

// A primitive that names no material can be given one. A model's own has no place in the scene.
export function materialPath(outline, pass, place = pass.places.material) {
  if (place) return place.path;
  if (pass.objects.length > 1 || outline.objects[pass.objects[0]].isModel) {
    throw new EditError(`The material of "${outline.objects[pass.objects[0]].name}" is not written in the scene. Give that object a "material" first.`);
  }
  return ['objects', pass.objects[0], 'material'];
}

// Render state.

const withStateKey = (project, path, name, value) => withSceneValue(project, path, setState(sceneValue(project, path) ?? '', [], name, value));

// As in "Blend [_Src] [_Dst]", where each word of the value has a property of its own.
function withStateProperties(project, outline, pass, fields, value) {
  const own = ['objects', pass.objects[0], 'properties'], shared = [...materialPath(outline, pass), 'properties'];
  const words = (fields[0].command === 'Blend' && value === 'Off' ? 'One Zero' : value).split(/[ ,]+/);
  return fields.reduce((changed, {properties}, i) => {
    const paths = properties.flatMap(name => [[...own, name], [...shared, name]]);
    const path = paths.find(each => sceneValue(changed, each) !== undefined) ?? paths.at(-1);
    return withSceneValue(changed, path, jsonOf(words[i % words.length]));
  }, project);
}

// The value goes where the present one comes from, since anywhere else it might be overridden. A default goes into
// the pass, unless `sparesShader` or unless the pass is a stock shader's: it then goes into a "state" of the scene.
function withState(project, outline, pass, name, value, sparesShader) {
  const fields = pass.fields.filter(field => field.command === name.replace(/Front$/, ''));
  const laidOver = fields.find(field => field.place?.file === project.scene);
  if (laidOver) return withStateKey(project, laidOver.place.path, name, value);

  const isForBothFaces = !/(Front|Back)$/.test(name), isForAlphaToo = !(name.startsWith('Blend') && value.includes(','));
  const isOwnMaterial = pass.role === 'object' && !pass.isReplacement;
  if (fields.length && fields.every(field => field.properties.length) && isOwnMaterial && isForBothFaces && isForAlphaToo) {
    return withStateProperties(project, outline, pass, fields, value);
  }
  const {pass: block, renderPass} = pass.places;
  if (block && !sparesShader && pass.role !== 'redraw') return project.withEdit(block.file, text => setState(text, block.path, name, value));
  return withStateKey(project, [...renderPass?.path ?? materialPath(outline, pass), 'state'], name, value);
}

// The block whose Queue tag decides the pass's queue, or null if the material does.
function queueBlock(project, {places}) {
  const block = places.queue ?? places.subshader;
  return block?.file === project.scene ? null : block;
}

function withQueue(project, outline, pass, queue, sparesShader) {
  const block = sparesShader ? null : queueBlock(project, pass);
  return block ? project.withEdit(block.file, text => setQueueTag(text, block.path, queueName(queue)))
    : withSceneValue(project, [...materialPath(outline, pass, pass.places.objectMaterial), 'queue'], queue);
}

// `name` is "Queue" or a command such as "ZTest" or "Stencil Ref", and `value` is in ShaderLab's words.
export function withSetting(project, outline, pass, name, value, sparesShader = false) {
  return name === 'Queue' ? withQueue(project, outline, pass, Number(value), sparesShader) : withState(project, outline, pass, name, value, sparesShader);
}

// Tried fixes. One was tried on some materials or objects alone, so it must not reach others that share their source.

function parseSet(outline, set) {
  const [, target, member, value] = set.match(/^(.*?)\.((?:Stencil\.)?\w+)=(.*)$/s);
  const isNamed = (pass, name) => name === 'replacement' ? pass.isReplacement
    : pass.material === name || (pass.role === 'object' && pass.objects.some(index => outline.objects[index].name === name));
  const [, owner, index] = outline.passes.some(pass => isNamed(pass, target)) ? [set, target] : target.match(/^(.*)\.(\d+)$/s) ?? [];
  const passes = outline.passes.filter(pass => isNamed(pass, owner) && (index === undefined || pass.index === Number(index)) &&
                                               (member === 'queue' || pass.isReplacement === (owner === 'replacement')));
  if (!passes.length) throw new EditError(`The scene no longer draws "${target}".`);
  return {owner, passes, name: member === 'queue' ? 'Queue' : member.replace('.', ' '), value};
}

// Gives the named objects a copy of the material, if others use it too. Null if there is no need.
function withOwnMaterial(project, outline, {owner}, pass) {
  const named = pass.objects.filter(index => outline.objects[index].name === owner);
  if (pass.material === owner || pass.isReplacement || named.length === pass.objects.length) return null;
  const copy = sceneValue(project, materialPath(outline, pass));
  return named.reduce((changed, index) => {
    const replaced = use => use === pass.material ? copy : Array.isArray(use) ? use.map(replaced) : use;
    return ['material', 'materials', 'overlay'].reduce((edited, key) => {
      const uses = sceneValue(edited, ['objects', index, key]);
      return uses === undefined ? edited : withSceneValue(edited, ['objects', index, key], replaced(uses));
    }, changed);
  }, project);
}

// Whether a pass that the fix does not name would follow a change to the shader.
function reachesOthers(project, outline, sets, {name, value}, pass) {
  const blockOf = each => name === 'Queue' ? queueBlock(project, each) : each.places.pass;
  const isNamed = each => sets.some(set => set.name === name && set.value === value && set.passes.includes(each));
  return outline.passes.some(other => samePlace(blockOf(other), blockOf(pass)) && !isNamed(other));
}

// A material's "state" reaches all its passes. So to change one pass of a shared shader, it needs a copy of that.
function withOwnShader(project, outline, sets, set, pass) {
  const hasOtherPasses = outline.passes.some(other => samePlace(other.places.material, pass.places.material) && !other.isReplacement &&
                                                      other.role === pass.role && !set.passes.includes(other));
  if (set.name === 'Queue' || pass.isReplacement || !hasOtherPasses || !reachesOthers(project, outline, sets, set, pass)) return null;
  const {file} = pass.places.pass;
  let copy = file;
  for (let number = 2; project.read(copy) !== undefined; number++) copy = file.replace(/(\.\w+)?$/, `-${number}$1`);
  return withSceneValue(project.withFile(copy, project.read(file)), [...materialPath(outline, pass), 'shader'], relativePath(project.scene, copy));
}

// Each copy changes what is shared, so the outline is made afresh. A scene that still shares after MOST_COPIES is
// one that these copies cannot take apart.
async function withSets(project, outline, texts, outlineOf) {
  const MOST_COPIES = 32;
  for (let copies = 0; copies < MOST_COPIES; copies++) {
    const sets = texts.map(text => parseSet(outline, text));
    const changes = sets.flatMap(set => set.passes.map(pass => [set, pass]));
    const apart = changes.reduce((found, [set, pass]) => found ?? withOwnMaterial(project, outline, set, pass), null) ??
                  changes.reduce((found, [set, pass]) => found ?? withOwnShader(project, outline, sets, set, pass), null);
    if (!apart) {
      return changes.reduce((changed, [set, pass]) =>
        withSetting(changed, outline, pass, set.name, set.value, reachesOthers(project, outline, sets, set, pass)), project);
    }
    outline = await outlineOf(project = apart);
  }
  throw new EditError('Other objects share what this fix changes, so make it by hand.');
}

// `outlineOf` loads a project, and gives its outline.
export async function withFix(project, outline, finding, outlineOf) {
  if (finding.sets) return withSets(project, outline, finding.sets, outlineOf);
  if (finding.keep_buffers !== undefined) return withSceneValue(project, ['cameras', finding.keep_buffers, 'clear'], 'none');
  const [moved, before] = [finding.move_pass.draw, finding.move_pass.before]
    .map(number => outline.passes.find(pass => pass.draws.some(draw => draw.number === number))?.places.pass);
  if (!moved || moved.file !== before?.file) throw new EditError('These passes are not in one file of yours, so they cannot be moved.');
  return project.withEdit(moved.file, text => movePass(text, moved.path, before.path));
}
