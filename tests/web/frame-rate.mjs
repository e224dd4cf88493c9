// A benchmark, and no test: orbits each x-ray scene in the page, and counts the new pictures that reach the screen.
// Under `taskset -c 0`, the browser, its worker and this script share one core.
import path from 'node:path';
import browsers from '../tools/browsers.js';

const SECONDS = 3;

// The pointer moves once for each refresh of the screen, as a real one does. The first second only warms up.
const orbit = `new Promise(resolve => {
  const start = performance.now() + 1000, put = panes[0].put;
  let isNew = false, count = 0;
  panes[0].put = function (...values) { isNew = true; put.apply(this, values); };
  requestAnimationFrame(function refresh(now) {
    count += isNew && now > start;
    isNew = false;
    inspector.onDrag(Math.cos((now - start) / 300) * 3, 0, {shiftKey: false});
    now < start + ${SECONDS * 1000} ? requestAnimationFrame(refresh) : resolve(count / (now - start) * 1000);
  });
})`;

async function frameRate(browser) {
  await browser.resize(1366, 768);
  for (const name of process.argv.length > 3 ? process.argv.slice(3) : ['silhouette', 'stencil', 'replacement', 'two-pass']) {
    await browser.open(path.resolve(process.argv[2], 'index.html'), `#xray=${name}`);
    await browser.until(`typeof byId === 'function' && byId('progress').dataset.kind === 'ready'`);
    const rate = await browser.evaluate(orbit);
    console.log(`${browser.name}, ${name}: ${rate.toFixed(1)} frames a second`);
  }
}

await browsers.inEachBrowser([frameRate]);
