// Orbiting the camera and moving an object. A drag makes `moves`, which the engine applies to the loaded scene, and
// only its end writes them into the source. A move is {list, index, position}, and a camera's has a `lookAt` too.
import {sceneValue, withSceneValue} from './edits.mjs';
import {EditError, removeValue} from './json-source.mjs';

const RADIANS_PER_PIXEL = 0.006;
const STEEPEST = 1.53; // Just short of straight down, where look_at has no "up".

const plus = (a, b) => a.map((each, i) => each + b[i]);
const times = (vector, factor) => vector.map(each => each * factor);
const minus = (a, b) => plus(a, times(b, -1));
const dot = (a, b) => a.reduce((sum, each, i) => sum + each * b[i], 0);

// To about a thousandth of the distance, so that the source stays readable.
function tidied(vector, distance) {
  const digits = Math.min(Math.max(3 - Math.floor(Math.log10(distance)), 0), 12);
  return vector.map(each => Number(each.toFixed(digits)));
}

// The first camera on the picture, and the point that it turns about: its look_at, or else the point on its axis
// that is as far away as the middle one of the objects.
function mainView({cameras, objects}) {
  const camera = cameras.find(each => each.drawsPicture) ?? cameras[0], {position, forward} = camera;
  const depths = objects.filter(object => object.center).map(({center}) => dot(minus(center, position), forward)).filter(depth => depth > 0);
  const middle = depths.sort((a, b) => a - b)[depths.length >> 1] ?? 1;
  const hasTarget = camera.lookAt && Math.hypot(...minus(camera.lookAt, position)) > 0;
  const pivot = hasTarget ? camera.lookAt : tidied(plus(position, times(forward, middle)), middle);
  return {camera, pivot, distance: Math.hypot(...minus(position, pivot))};
}

// Cameras that stand together, as a replacement camera does with the main one, move together. (dx, dy) is the whole
// drag so far, in pixels.
export function orbitMoves(outline, dx, dy, nearness = 1) {
  const {camera, pivot, distance} = mainView(outline), [x, y, z] = minus(camera.position, pivot);
  if (camera.isAnimated) throw new EditError('This camera follows its "keyframes" or its "orbit". Remove them to move it by hand.');
  const yaw = Math.atan2(x, z) + dx * RADIANS_PER_PIXEL;
  const pitch = Math.min(Math.max(Math.atan2(y, Math.hypot(x, z)) + dy * RADIANS_PER_PIXEL, -STEEPEST), STEEPEST);
  const away = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
  const position = tidied(plus(pivot, times(away, distance / nearness)), distance / nearness);
  const standsWithIt = other => !other.isAnimated && String([other.position, other.forward]) === String([camera.position, camera.forward]);
  return outline.cameras.flatMap((other, index) => standsWithIt(other) ? [{list: 'cameras', index, position, lookAt: pivot}] : []);
}

// The library moves objects by name, so those that share one are left out, as are those with a parent or keyframes.
export function movableObjects({objects}) {
  const counts = new Map();
  for (const {name} of objects) counts.set(name, (counts.get(name) ?? 0) + 1);
  return objects.filter(({name, isFree}) => isFree && counts.get(name) === 1);
}

// The object with its copies, such as the second figure that carries an x-ray's rim.
export const withCopies = (outline, object) =>
  movableObjects(outline).filter(other => other === object || (other.mesh && String([other.mesh, other.position]) === String([object.mesh, object.position])));

// Slides it over the ground: sideways with the pointer, and away as the pointer goes up. (dx, dy) is in heights of
// the picture.
export function slideMoves(outline, object, dx, dy) {
  const {camera, distance} = mainView(outline), [x, , z] = camera.forward, level = Math.hypot(x, z);
  const ahead = level > 1e-6 ? [x / level, 0, z / level] : [0, 0, 1], right = [ahead[2], 0, -ahead[0]];
  const depth = Math.max(dot(minus(object.center ?? object.position, camera.position), camera.forward), distance / 10);
  const height = 2 * (camera.orthographicSize || depth * Math.tan(camera.fov * Math.PI / 360));
  const [newX, , newZ] = tidied(plus(object.position, plus(times(right, dx * height), times(ahead, -2 * dy * height))), distance);
  return withCopies(outline, object).map(each => ({list: 'objects', index: outline.objects.indexOf(each), position: [newX, object.position[1], newZ]}));
}

// A scene without cameras has one made to frame it. That one is written down before anything moves.
function withCamera(project, outline) {
  if (sceneValue(project, ['cameras', 0])) return project;
  const [{fov, near, far}] = outline.cameras, [{position, lookAt}] = orbitMoves(outline, 0, 0), short = number => Number(number.toPrecision(3));
  return withSceneValue(project, ['cameras'], [{position, look_at: lookAt, fov, near: short(near), far: short(far)}]);
}

const withoutValue = (project, path) => project.withEdit(project.scene, text => removeValue(text, path));

export function withMoves(project, outline, moves) {
  return moves.reduce((changed, {list, index, position, lookAt}) => {
    const placed = withSceneValue(changed, [list, index, 'position'], position);
    return lookAt ? withoutValue(withSceneValue(placed, [list, index, 'look_at'], lookAt), [list, index, 'rotation']) : placed;
  }, withCamera(project, outline));
}

// An orthographic camera sees no more or less for moving, so its size changes instead.
export function withCameraNearer(project, outline, nearness) {
  const moves = orbitMoves(outline, 0, 0, nearness), size = mainView(outline).camera.orthographicSize;
  return !size ? withMoves(project, outline, moves)
    : moves.reduce((changed, {index}) => withSceneValue(changed, ['cameras', index, 'orthographic_size'], Number((size / nearness).toPrecision(3))), project);
}

// The outline as it will be once the moves are loaded, for a drag that begins before then.
export function outlineAfter(outline, moves) {
  const after = {...outline, cameras: [...outline.cameras], objects: [...outline.objects]};
  for (const {list, index, position, lookAt} of moves) {
    const toTarget = lookAt && minus(lookAt, position);
    after[list][index] = {...after[list][index], position, ...lookAt && {lookAt, forward: times(toTarget, 1 / Math.hypot(...toTarget))}};
  }
  return after;
}

// The starting point's cameras and objects go back to their places, and every other edit stays.
export function withPlacesRestored(project) {
  const original = project.original();
  if (project.scene !== original.scene || !project.isText(project.scene)) return project;
  const paths = ['cameras', 'objects'].flatMap(list => {
    const [was, now] = [original, project].map(each => sceneValue(each, [list]) ?? []);
    if (list === 'cameras' && !was.length) return String(now.map(Object.keys)) === 'position,look_at,fov,near,far' ? [[list]] : [];
    const keys = list === 'cameras' ? ['position', 'rotation', 'look_at', 'orthographic_size'] : ['position'];
    const isSame = (item, index) => now[index] && now[index].name === item.name && now[index].mesh === item.mesh;
    return was.flatMap((item, index) => isSame(item, index) ? keys.filter(key => String(item[key]) !== String(now[index][key])).map(key => [list, index, key]) : []);
  });
  return paths.reduce((changed, path) => {
    const value = sceneValue(original, path);
    return value === undefined ? withoutValue(changed, path) : withSceneValue(changed, path, value);
  }, project);
}
