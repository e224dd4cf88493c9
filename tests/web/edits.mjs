// The playground's edits, held to the engine and to the native program: controls, tried fixes, drags and exercises.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import {withFix, withSetting} from '../../src/web/page/edits.mjs';
import {suitsScene, withImports, withImportsInUse} from '../../src/web/page/imports.mjs';
import {orbitMoves, slideMoves, withMoves, withPlacesRestored} from '../../src/web/page/motion.mjs';
import {readOutline} from '../../src/web/page/outline.mjs';
import {Project, contentOf} from '../../src/web/page/project.mjs';
import {readStarts, startEngine} from '../../src/web/starts.mjs';
import {build, changesOf, nativePicture, sha256} from './support.mjs';

const engine = await startEngine(build);

// The repository's files, read as they are asked for.
const repository = {get: path => fs.existsSync(path) ? contentOf(path, fs.readFileSync(path)) : undefined};
const projectOf = scene => new Project(repository, {scene});
let written = [];

const {starts} = readStarts(engine);
engine.write(fs.readdirSync('tests/web').map(name => [`tests/web/${name}`, repository.get(`tests/web/${name}`)]));

function outlineOf(project) {
  engine.write(written.map(path => [path, repository.get(path) ?? null]));
  engine.write(project.edits);
  written = [...project.edits.keys()];
  const {result, diagnostics} = engine.load(project.scene);
  assert(result, `${JSON.stringify(diagnostics)} in ${[...project.edits.values()].join('\n')}`);
  return readOutline(project, result);
}

const rgbHash = ({bytes}) => sha256(bytes.filter((_, i) => i % 4 < 3));
const picture = moves => rgbHash(engine.draw(moves).result[0]);

const SETTINGS = [
  ['Queue', '2499'], ['Cull', 'Front'], ['ZTest', 'NotEqual'], ['ZWrite', 'Off'], ['Offset', '-1.5, 2'], ['Stencil Ref', '7'],
  ['Stencil ReadMask', '3'], ['Stencil WriteMask', '12'], ['Stencil Comp', 'GEqual'], ['Stencil Pass', 'Invert'], ['Stencil Fail', 'Zero'],
  ['Stencil ZFail', 'DecrWrap'], ['Blend', 'DstColor SrcAlpha'], ['BlendOp', 'RevSub'], ['ColorMask', 'G'],
];

// Each gets its state in another way: from a pass, a replacement, a redraw, a "state", or a stock shader's properties.
for (const scene of ['scenes/xray/replacement.json', 'docs/lessons/18-urp-x-ray/scene.json', 'docs/lessons/22-shadows/volume.json',
                     'scenes/check/stencil-shared.json', 'scenes/first.json', 'tests/web/materials.json']) {
  test(`every control reaches every pass of ${scene}`, () => {
    const project = projectOf(scene), outline = outlineOf(project);
    assert(outline.passes.length > 1);
    for (const pass of outline.passes) {
      const settings = SETTINGS.flatMap(([name, value]) => pass.settings.has(name) ? [[name, value]] : [[`${name}Front`, value], [`${name}Back`, value]]);
      const changed = settings.reduce((edited, [name, value]) => withSetting(edited, outline, pass, name, value), project);
      const after = outlineOf(changed).passes.find(each => each.role === pass.role && each.index === pass.index && each.isReplacement === pass.isReplacement &&
                                                           each.shader === pass.shader && each.objects.includes(pass.objects[0]));
      assert.deepEqual(settings.map(([name]) => [name, after.settings.get(name)]), settings, pass.key);
    }
  });
}

test('a tried fix, once applied, draws what its --set values draw, and ends its finding', async () => {
  const scenes = fs.readdirSync('scenes/check').filter(name => /(?<!-mended)\.json$/.test(name)).map(name => `scenes/check/${name}`);
  const kinds = new Set();
  for (const scene of [...scenes, 'tests/web/shared.json', 'tests/web/pass-order.json']) {
    const project = projectOf(scene), outline = outlineOf(project), findings = engine.check().result.diagnostics;
    for (const finding of findings.filter(({fix}) => fix)) {
      outlineOf(await withFix(project, outline, finding, outlineOf));
      if (finding.sets) assert.equal(picture(), nativePicture(scene, ...finding.sets.flatMap(set => ['--set', set])), `${scene}: ${finding.fix}`);
      const count = list => list.filter(({id}) => id === finding.id).length;
      assert(count(engine.check().result.diagnostics) < count(findings), `${scene}: ${finding.fix}`);
      kinds.add(['sets', 'keep_buffers', 'move_pass'].find(kind => kind in finding));
    }
  }
  assert.equal(kinds.size, 3);
});

test('a fix for one object leaves alone the others that share its material and its shader', async () => {
  const scene = 'tests/web/shared.json', project = projectOf(scene);
  for (const sets of [['left.0.ZTest=Never'], ['left.queue=1000'], ['x-ray.1.Cull=Front'], ['other.0.Blend=Off', 'left.1.ColorMask=R']]) {
    outlineOf(await withFix(project, outlineOf(project), {sets}, outlineOf));
    assert.equal(picture(), nativePicture(scene, ...sets.flatMap(set => ['--set', set])), String(sets));
    assert.notEqual(picture(), nativePicture(scene));
  }
});

test('the source that a drag leaves draws what the drag showed, and can be put back', () => {
  for (const scene of ['scenes/xray/replacement.json', 'scenes/xray/stencil.json', 'docs/lessons/12-stencil/scene.json', 'tests/web/materials.json']) {
    const project = projectOf(scene), outline = outlineOf(project), before = picture();
    const moves = [...orbitMoves(outline, 40, 25), ...slideMoves(outline, outline.objects.at(-1), 0.1, -0.05)], shown = picture(moves);
    const moved = withMoves(project, outline, moves);
    outlineOf(moved);
    assert.notEqual(shown, before, scene);
    assert.equal(picture(), shown, scene);
    outlineOf(withPlacesRestored(moved));
    assert.equal(picture(), before, scene);
  }
});

test('an added file replaces its namesake, fills a gap, opens as a scene, or goes onto an object', () => {
  const project = projectOf('scenes/xray/stencil.json'), outline = outlineOf(project), {files} = engine.load(project.scene);
  const kinds = imports => ['scene', 'shader', 'model', 'texture'].map(kind => imports[kind]).filter(Boolean);
  const namesake = withImports(project, files, [['lit.shader', 'new']]);
  assert.deepEqual([kinds(namesake), [...namesake.project.edits]], [[], [['scenes/shaders/lit.shader', 'new']]]);

  const lacking = project.withEdit(project.scene, text => text.replace('../assets/wall.obj', 'mine.obj'));
  assert.deepEqual(kinds(withImports(lacking, [project.scene], [['mine.obj', 'v']])), []);
  assert.deepEqual(kinds(withImports(project, files, [['a/package.json', '{}'], ['a/b.json', '{"objects": []}'], ['a/c.shader', '']])), ['scenes/xray/a/b.json']);

  const shader = withImports(project, files, [['mine.shader', repository.get('tests/web/pass-order.shader')]]);
  const {passes} = outlineOf(withImportsInUse(shader, outline, outline.objects[2]));
  assert.deepEqual(passes.filter(({objects}) => objects.includes(2)).map(pass => [pass.shader, pass.values.Queue]), Array(2).fill(['Pass order', '2001']));
  assert(suitsScene(shader, outline));
  assert(!suitsScene(withImports(project, files, [['urp.shader', repository.get('tests/web/urp.shader')]]), outline));
});

test('the quick pictures of colour and stencil are the native ones', () => {
  for (const {scene} of starts.filter(({key}) => key.startsWith('lesson='))) {
    outlineOf(projectOf(scene));
    const [color, , stencil] = engine.draw().result.map(rgbHash);
    assert.deepEqual([color, stencil], [nativePicture(scene), nativePicture(scene, '--view', 'stencil', '--no-legend')], scene);
  }
});

test('each exercise fails as it is given, and passes with the solution that the page shows', () => {
  const exercises = starts.filter(({key}) => key.startsWith('exercise='));
  assert.equal(exercises.length, fs.readdirSync('docs/lessons').filter(name => /^\d.*\.md$/.test(name)).length);
  for (const {scene, solution} of exercises) {
    const failures = project => (outlineOf(project), engine.judge().result.filter(({failure}) => failure));
    const solved = changesOf(solution).reduce((project, {file, before, after}) => project.withEdit(file, text => text.replace(before, () => after)), projectOf(scene));
    assert.notDeepEqual(failures(projectOf(scene)), [], scene);
    assert.deepEqual(failures(solved), [], scene);
  }
});
