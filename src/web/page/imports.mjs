// Brings the user's own files into a project, and puts a shader, a model or a texture to use on one object.
import {materialPath, sceneValue, withSceneValue} from './edits.mjs';
import {EditError, removeValue} from './json-source.mjs';
import {withCopies} from './motion.mjs';
import {contentOf, fileName, folderOf, isSafePath, relativePath} from './project.mjs';

const MOST_IMPORTED_FILES = 1000;
const MOST_IMPORTED_BYTES = 256 << 20;

const KINDS = {
  scene: /\.json$/i, shader: /\.shader$/i, model: /\.(obj|gltf|glb|fbx)$/i, texture: /\.(png|jpe?g|tga|bmp|psd|tiff?)$/i,
  companion: /\.(cginc|hlsl|glslinc|mtl|bin)$/i,
};

const kindOf = path => Object.keys(KINDS).find(kind => KINDS[kind].test(path));

// Reading. Each of these gives pairs of a name, which has any folders in it, and a File.

export const chosenFiles = input => [...input.files].map(file => [file.name, file]);

async function addEntry(entry, found) {
  if (found.length > MOST_IMPORTED_FILES || entry.name.startsWith('.')) return;
  if (entry.isFile) {
    if (kindOf(entry.name)) found.push([entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]);
    return;
  }
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length;) {
    for (const child of batch) await addEntry(child, found);
  }
}

export async function droppedFiles({items}) {
  // The items last only as long as the event, so they are all taken before the first wait.
  const dropped = [...items].filter(item => item.kind === 'file').map(item => [item.webkitGetAsEntry(), item.getAsFile()]), found = [];
  for (const [entry, file] of dropped) entry?.isDirectory ? await addEntry(entry, found) : found.push([file.name, file]);
  return found;
}

// Gives pairs of a name and its content.
export async function readFiles(files) {
  const known = files.filter(([name]) => kindOf(name));
  if (!known.length) throw new EditError(`${files[0]?.[0] ?? 'That'} is not a scene, a shader, a model or a texture that the playground knows.`);
  if (known.length > MOST_IMPORTED_FILES || known.reduce((sum, [, file]) => sum + file.size, 0) > MOST_IMPORTED_BYTES) {
    throw new EditError(`The playground takes at most ${MOST_IMPORTED_FILES} files and ${MOST_IMPORTED_BYTES >> 20} MiB at a time.`);
  }
  const [unsafe] = known.find(([name]) => !isSafePath(name)) ?? [];
  if (unsafe) throw new EditError(`Rename ${unsafe} first: a colon or a backslash in a name does not work on every system.`);
  return Promise.all(known.map(async ([name, file]) => [name, contentOf(name, new Uint8Array(await file.arrayBuffer()))]));
}

// Using.

// The object's material after `change`. One that others share is left as it is, and the object gets a copy.
function withMaterial(project, outline, index, change) {
  const pass = outline.passes.find(each => each.role === 'object' && each.objects.includes(index));
  const path = pass?.places.material ? materialPath(outline, pass) : null, material = change(path ? sceneValue(project, path) : {});
  const isShared = outline.passes.some(other => other.material === pass?.material && other.objects.some(each => each !== index));
  if (path && !isShared) return withSceneValue(project, path, material);
  return withSceneValue(project.withEdit(project.scene, text => removeValue(text, ['objects', index, 'materials'])), ['objects', index, 'material'], material);
}

const mentions = (project, shader, name) => project.isText(shader) && project.read(shader).split(/\W+/).includes(name);

function withProperties({properties: old, ...material}, isKept, added = {}) {
  const properties = {...Object.fromEntries(Object.entries(old ?? {}).filter(([name]) => isKept(name))), ...added};
  return Object.keys(properties).length ? {...material, properties} : material;
}

// The queue and the state were chosen for the old shader, so only the properties that the new one knows are kept.
const withShader = (project, outline, index, shader) => withMaterial(project, outline, index, ({properties}) =>
  withProperties({shader: relativePath(project.scene, shader), properties}, name => mentions(project, shader, name)));

function withTexture(project, outline, index, texture) {
  const shader = outline.passes.find(pass => pass.objects.includes(index))?.places.pass?.file;
  const name = mentions(project, shader, '_BaseMap') ? '_BaseMap' : '_MainTex';
  return withMaterial(project, outline, index, material => withProperties(material, () => true, {[name]: relativePath(project.scene, texture)}));
}

// The model is fitted into the old mesh's room, and loses the texture that was painted for that.
function withModel(project, outline, index, model) {
  const object = outline.objects[index], short = number => Number(number.toFixed(3));
  const values = {mesh: relativePath(project.scene, model), fit: short(Math.max(...object.size.map(Math.abs))) || 1, position: object.center.map(short)};
  const fitted = withCopies(outline, object).map(copy => ['objects', outline.objects.indexOf(copy)]).reduce((changed, path) =>
    Object.entries(values).reduce((edited, [key, value]) => withSceneValue(edited, [...path, key], value),
                                  changed.withEdit(project.scene, text => removeValue(removeValue(text, [...path, 'scale']), [...path, 'animation']))), project);
  const hasMaterial = outline.passes.some(pass => pass.objects.includes(index) && pass.places.material);
  return hasMaterial ? withMaterial(fitted, outline, index, material => withProperties(material, name => name !== '_MainTex')) : fitted;
}

// A folder may hold JSON files of other kinds.
const isScene = ([name, content]) => kindOf(name) === 'scene' && typeof content === 'string' && /"(objects|cameras)"\s*:/.test(content);

// A file takes the place of one of its name that the scene reads or looks for, and any other goes beside the scene.
// Gives the `project`, and for each kind of file the path of the first that is not in use yet.
export function withImports(project, filesRead, files) {
  const [scene] = files.find(file => isScene(file) && file[0] !== fileName(project.scene)) ?? [], folder = folderOf(project.scene);
  if (scene) return {project: project.withFiles(files.map(([name, content]) => [folder + name, content])), scene: folder + scene};

  const known = [...filesRead.filter(path => project.read(path) !== undefined), ...filesRead.filter(isSafePath)];
  const placed = files.map(([name, content]) => [known.find(path => fileName(path) === name) ?? folder + name, content]);
  const isNamed = path => project.isText(project.scene) && project.read(project.scene).includes(JSON.stringify(relativePath(project.scene, path)));
  const unused = placed.map(([path]) => path).filter(path => !known.includes(path) && !isNamed(path));
  const first = kind => unused.find(path => kindOf(path) === kind);
  // Pictures that come with a model's material file are that model's own.
  const hasOwnTextures = unused.some(path => /\.(gltf|mtl)$/i.test(path));
  return {project: project.withFiles(placed), shader: first('shader'), model: first('model'), texture: hasOwnTextures ? undefined : first('texture')};
}

// One URP shader makes the whole scene URP's, which draws none of the built-in pipeline's lit passes.
export function suitsScene({project, shader}, outline) {
  return !project.isText(shader) || /Universal(Render)?Pipeline|render-pipelines\.universal/.test(project.read(shader)) === outline.isUrp;
}

export function withImportsInUse({project, shader, model, texture}, outline, object) {
  const index = outline.objects.indexOf(object);
  return [[model, withModel], [shader, withShader], [texture, withTexture]].reduce((changed, [path, use]) => path ? use(changed, outline, index, path) : changed, project);
}
