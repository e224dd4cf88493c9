// Finds the playground's starting points in the repository: the x-ray scenes, and each lesson with its exercise.
import fs from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import {Engine} from './page/engine.mjs';
import {setValue} from './page/json-source.mjs';
import {contentOf} from './page/project.mjs';

const XRAYS = 'scenes/xray', LESSONS = 'docs/lessons';
const XRAY_TITLES = {'silhouette': 'Silhouette x-ray', 'stencil': 'Stencil x-ray', 'replacement': 'Replacement shader x-ray', 'two-pass': 'Two-pass rim x-ray'};
const XRAY_SIZE = {width: 640, height: 360};

const filesUnder = folder => fs.readdirSync(folder, {withFileTypes: true})
  .flatMap(entry => entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`]);

const readContent = file => contentOf(file, fs.readFileSync(file));

// An engine that has every file which a starting point might read.
export async function startEngine(build) {
  const createModule = createRequire(import.meta.url)(path.resolve(build, 'engine.js'));
  const engine = await Engine.create(createModule, await WebAssembly.compile(fs.readFileSync(path.join(build, 'engine.wasm'))));
  engine.write(['scenes', LESSONS].flatMap(filesUnder).map(file => [file, readContent(file)]));
  return engine;
}

// Each has the scene's text at a size that suits the page. A lesson that shows the same file has it as it is.
const xrayStarts = () => Object.entries(XRAY_TITLES).map(([name, title]) => {
  const scene = `${XRAYS}/${name}.json`;
  const resized = Object.entries(XRAY_SIZE).reduce((text, [key, size]) => setValue(text, [key], size), readContent(scene));
  return {key: `xray=${name}`, title, scene, ownFiles: [[scene, resized]]};
});

// A lesson has a part for the scene of each of its pictures, and one for its exercise, which its diffs solve.
function lessonStarts(page) {
  const lesson = path.basename(page, '.md'), text = fs.readFileSync(page, 'utf8'), exercise = `${LESSONS}/${lesson}/exercise.json`;
  const title = text.match(/^# (.*)/m)[1].replaceAll('`', '');
  const scenes = new Set([...text.matchAll(/!\[.*?\]\(\S+ "xrast render (\S+\.json)/g)].map(([, scene]) => scene));
  if (!scenes.size) throw new Error(`${page} has no picture of a scene`);
  const shown = [...scenes].map((scene, i) => {
    const name = path.basename(scene, '.json'), words = name.replaceAll('-', ' ');
    const part = scenes.size === 1 || name === 'scene' ? 'Lesson' : words[0].toUpperCase() + words.slice(1);
    return {key: `lesson=${lesson}${i ? `/${name}` : ''}`, title, lesson, part, scene};
  });
  const diffs = [...text.matchAll(/^```diff\n([^]*?)\n```/gm)].map(([, diff]) => diff).filter(diff => !/^--- \S+\.c\n/.test(diff));
  return [...shown, {key: `exercise=${lesson}`, title, lesson, part: 'Exercise', scene: exercise, solution: diffs.join('\n')}];
}

// The file and the line to open first: an exercise's own shader, or else the last pass that has an unusual test.
function firstPlace({key, scene}, {passes}) {
  const editable = passes.filter(({places}) => places.pass);
  const pass = key.startsWith('exercise=') ? editable.find(({places}) => places.pass.file === scene.replace(/json$/, 'shader'))
    : editable.findLast(({values}) => values.ZTest !== 'LEqual' || values['Stencil Comp'] !== 'Always') ?? editable.at(-1);
  if (!pass) return {file: scene, line: 1};
  const {file, offset} = pass.places.subshader ?? pass.places.pass;
  return {file, line: fs.readFileSync(file).subarray(0, offset).toString().split('\n').length};
}

// Gives the `starts`, and the `files` that they read as pairs of a path and its content.
export function readStarts(engine) {
  const pages = fs.readdirSync(LESSONS).filter(name => /^\d+-.*\.md$/.test(name)).sort().map(name => `${LESSONS}/${name}`);
  const starts = [...xrayStarts(), ...pages.flatMap(lessonStarts)].map(start => {
    const {result, diagnostics, files} = engine.load(start.scene);
    if (!result) throw new Error(`${start.scene} does not load: ${diagnostics.map(({message}) => message).join('; ')}`);
    return {ownFiles: [], ...start, files: files.filter(file => fs.existsSync(file)), first: firstPlace(start, result)};
  });
  return {starts, files: [...new Set(starts.flatMap(({scene, files}) => [scene, ...files]))].map(file => [file, readContent(file)])};
}
