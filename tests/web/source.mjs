// Edits of a scene's or a shader's text, the archives and the links, none of which needs the engine.
import assert from 'node:assert/strict';
import test from 'node:test';
import {packArchive, unpackArchive} from '../../src/web/page/archive.mjs';
import {queueName} from '../../src/web/page/edits.mjs';
import {EditError, getValue, pathFinder, removeValue, setValue} from '../../src/web/page/json-source.mjs';
import {followEdits, makeLink, splitLink} from '../../src/web/page/link.mjs';
import {Project, contentOf, isSafePath, relativePath} from '../../src/web/page/project.mjs';
import {blockFinder, movePass, setQueueTag, setState} from '../../src/web/page/shader-source.mjs';

test('a value of a scene changes, and its comments and layout stay', () => {
  for (const [text, path, value, expected] of [
    ['{"a": 1 /* one */, "b": 2,} // end', ['a'], [1, 2.5], '{"a": [1, 2.5] /* one */, "b": 2,} // end'],
    ['{"a": "x//y", "b": {}}', ['b', 'c', 'd'], 'e', '{"a": "x//y", "b": {"c": {"d": "e"}}}'],
    ['{\n  "a": 1\n}', ['b'], true, '{\n  "a": 1,\n  "b": true\n}'],
    ['{"a": [{"x": 1}, {"x": 2},]}', ['a', 1, 'y'], -3, '{"a": [{"x": 1}, {"x": 2, "y": -3},]}'],
    ['{\u00a0"\\u0061": 1}', ['a'], 2, '{\u00a0"\\u0061": 2}'],
    ['{}', ['cameras', 0, 'fov'], 40, '{"cameras": [{"fov": 40}]}'],
  ]) {
    assert.equal(setValue(text, path, value), expected);
    assert.deepEqual(getValue(expected, path), value);
  }
});

test('a member of a scene is removed with one comma', () => {
  for (const [text, expected] of [
    ['{"a": 1, "b": 2}', '{"b": 2}'], ['{"b": 2, "a": [1]}', '{"b": 2}'], ['{"a": 1}', '{}'], ['{"b": 2}', '{"b": 2}'],
    ['{\n  "b": 2,\n  "a": 1,\n  "c": 3\n}', '{\n  "b": 2,\n  "c": 3\n}'], ['{"b": 2, // two\n "a": 1\n}', '{"b": 2, // two\n}'],
  ]) assert.equal(removeValue(text, ['a']), expected);
});

test('a broken scene is not edited', () => {
  for (const text of ['', '{', '{"a" 1}', '{"a": 1 "b": 2}', '[1, 2', '{a: 1}']) assert.throws(() => setValue(text, ['a'], 1), EditError);
});

test('an offset leads to the member or the block that holds it', () => {
  const scene = '{"a": [0, {"b": "x"}]}', shader = 'Shader "S" { SubShader { Tags {} Pass {} /* Pass {} */ Pass { Stencil { Pass Zero } } } }';
  assert.deepEqual(pathFinder(scene)(scene.indexOf('"x"')), ['a', 1, 'b']);
  assert.deepEqual(blockFinder(shader)(shader.indexOf('Zero')), [0, 0, 1]);
});

test('a command of render state is replaced, or added', () => {
  for (const [text, name, value, expected] of [
    ['', 'ZTest', 'Less', 'ZTest Less'],
    ['ztest [_Z] ZWrite On', 'ZTest', 'Less', 'ztest Less ZWrite On'],
    ['Cull Off // ZTest Always', 'ZTest', 'Less', 'Cull Off ZTest Less // ZTest Always'],
    ['Blend Off Cull Off', 'Blend', 'One One', 'Blend One One Cull Off'],
    ['Blend One One, Zero One Cull Off', 'Blend', 'Off', 'Blend Off Cull Off'],
    ['Blend 0 One One Blend 1 Off', 'Blend', 'Off', 'Blend 0 Off Blend 1 Off'],
    ['Offset -1,-1.5 Cull Off', 'Offset', '0, 2', 'Offset 0, 2 Cull Off'],
    ['Offset -1 -1 Cull Off', 'Offset', '0, 2', 'Offset 0, 2 Cull Off'],
    ['Cull Off', 'Stencil Ref', '2', 'Cull Off Stencil { Ref 2 }'],
    ['Stencil {Ref 2}', 'Stencil Pass', 'Zero', 'Stencil {Ref 2 Pass Zero }'],
    ['Stencil { PassFront Zero PassBack Zero }', 'Stencil Pass', 'Invert', 'Stencil { Pass Invert }'],
    ['Stencil { Pass Zero }', 'Stencil PassBack', 'Invert', 'Stencil { PassFront Zero PassBack Invert }'],
  ]) assert.equal(setState(text, [], name, value), expected);
});

const shaderOf = (...lines) => `Shader "S"\n{\n  SubShader\n  {\n${lines.map(line => line && `    ${line}`).join('\n')}\n  }\n}\n`;

test('a new command gets a line of its own before the program, whose text is left alone', () => {
  const program = ['  CGPROGRAM', '  // ENDCG }', '  float ZTest() { return 1; }', '  ENDCG'];
  assert.equal(setState(shaderOf('Pass {', '  Name "A" // first', ...program, '}'), [0, 0, 0], 'ZTest', 'Less'),
               shaderOf('Pass {', '  Name "A" // first', '  ZTest Less', ...program, '}'));
});

test('the queue goes into the tags of the SubShader, and out of those of its passes', () => {
  for (const [before, after] of [
    [['Pass {}'], ['Tags { "Queue" = "Overlay" }', 'Pass {}']],
    [['Tags { "A"="Queue" }', 'Pass {}'], ['Tags { "A"="Queue" "Queue" = "Overlay" }', 'Pass {}']],
    [['Tags { "queue"="Geometry" }', 'Pass { Tags { "Queue" = "Overlay" } }'], ['Tags { "queue"="Overlay" }', 'Pass { }']],
  ]) assert.equal(setQueueTag(shaderOf(...before), [0, 0], 'Overlay'), shaderOf(...after));
  assert.deepEqual([0, 1999, 2001, 2450, 2501, 2999, 5000].map(queueName),
                   ['Background-1000', 'Geometry-1', 'Geometry+1', 'AlphaTest', 'AlphaTest+51', 'Transparent-1', 'Overlay+1000']);
});

test('a pass moves with its comment', () => {
  assert.equal(movePass(shaderOf('// a', 'Pass { Name "A" }', '', '// b', 'Pass { Name "B" }'), [0, 0, 1], [0, 0, 0]),
               shaderOf('// b', 'Pass { Name "B" }', '', '// a', 'Pass { Name "A" }'));
});

test('text is read as people save it', () => {
  for (const bytes of [Buffer.from('\ufeffé\r\nb\rc'), Buffer.from('\ufeffé\nb\nc', 'utf16le')]) assert.equal(contentOf('a.Shader', bytes), 'é\nb\nc');
});

test('paths stay inside the project', () => {
  for (const path of ['', '/a', '../a', 'a/../../b', 'a//b', 'a\\..\\b', 'C:a', 'a\n', 7]) assert(!isSafePath(path), path);
  assert(isSafePath('my files/..é.shader'));
  assert.equal(relativePath('a/b/scene.json', 'a/c/d.png'), '../c/d.png');
});

test('an archive that is cut short is refused', () => {
  const whole = packArchive({}, new Map([['a', 'text']]));
  for (let size = 0; size < whole.length; size++) assert.throws(() => unpackArchive(whole.slice(0, size)));
});

const original = new Project(new Map([['scene.json', '{}']]), {key: 'xray=a', scene: 'scene.json'});
const followed = async project => followEdits(original, splitLink((await makeLink(project)).hash).edits);

test('a link carries text and bytes, and names what it has no room for', async () => {
  let seed = 1;
  const noise = Uint8Array.from({length: 1 << 20}, () => (seed = Math.imul(seed, 1664525) + 1013904223) >>> 24);
  const edited = original.withFiles([['b.json', '{"é": "<b>"}'], ['c.png', noise.slice(0, 9)]]).withScene('b.json');
  const {project, leftOut} = await followed(edited.withFile('large.png', noise));
  assert.deepEqual([project.scene, project.edits, leftOut], [edited.scene, new Map([...edited.edits].reverse()), ['large.png']]);
  assert.equal((await makeLink(edited.original())).hash, '#xray=a');
});

test('a link whose files lie outside the project is refused', () => assert.rejects(followed(original.withFile('../a.shader', 'x')), /leads out/));
