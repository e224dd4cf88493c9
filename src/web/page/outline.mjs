// The outline of a loaded scene (../outline.c), with its places turned into paths in the JSON or the ShaderLab. An
// offset would be wrong after the first edit, but a path stays right.
import {pathFinder} from './json-source.mjs';
import {bytesOf} from './project.mjs';
import {blockFinder} from './shader-source.mjs';

// Returns a function from a place to {file, path, offset}, or to null if the user cannot edit it.
function placeFinder(project) {
  const finders = new Map();
  function finderFor(file) {
    const text = project.read(file), bytes = bytesOf(text);
    const find = file === project.scene ? pathFinder(text) : blockFinder(text);
    return offset => find(bytes.length === text.length ? offset : new TextDecoder().decode(bytes.subarray(0, offset)).length);
  }
  return place => {
    if (!place || !project.isText(place.file)) return null;
    if (!finders.has(place.file)) finders.set(place.file, finderFor(place.file));
    return {...place, path: finders.get(place.file)(place.offset)};
  };
}

// The values by command. The two faces' stencil settings are listed apart wherever the source sets them apart.
function settingsOf({values, fields}) {
  const sourceOf = command => JSON.stringify(fields.filter(field => field.command === command && !field.properties.length).map(field => field.place));
  return new Map(Object.entries(values).flatMap(([name, value]) => {
    const isApart = /^Stencil (Comp|Pass|Z?Fail)$/.test(name) && sourceOf(name) !== sourceOf(`${name}Back`);
    return isApart ? [[`${name}Front`, value], [`${name}Back`, value]] : [[name, value]];
  }));
}

export function readOutline(project, outline) {
  const find = placeFinder(project);
  const passes = outline.passes.map(pass => ({
    ...pass,
    key: JSON.stringify([pass.role, pass.camera, pass.material, pass.shader, pass.index, pass.draws[0].object]),
    settings: settingsOf(pass),
    objects: [...new Set(pass.draws.map(draw => draw.object))],
    places: Object.fromEntries(Object.entries(pass.places).map(([name, place]) => [name, find(place)])),
    fields: pass.fields.map(field => ({...field, place: find(field.place)})),
  }));
  return {...outline, passes};
}
