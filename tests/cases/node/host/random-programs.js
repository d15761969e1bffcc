// Makes seeded random async programs, and prints the order in which the parts of each ran. For a longer comparison,
// give it a count and a first seed, under Node and under loopscope: `random-programs.js -- 5000 1000`.
const [count = 30, firstSeed = 1] = process.argv.slice(2).map(Number);

// Blocking until each new timer is overdue takes the real races out, and leaves only the rules.
function later(callback, delay, start = setTimeout) {
  const timer = start(callback, delay);
  block(delay);
  return timer;
}

function block(delay) {
  const end = Date.now() + delay + 2;
  if (globalThis.Atomics) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay + 1);
  while (Date.now() < end);
}

function generate(seed) {
  let label = 0;
  const below = (limit) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 12) % limit;
  const pick = (makers) => makers[below(makers.length)]();
  // Node itself can hang if a tick clears the next immediate and then throws.
  const clearsImmediates = below(2) === 0;
  const note = () => `note(${label++});`;

  const value = (depth) => pick([
    () => '0',
    () => 'Promise.resolve()',
    () => `Promise.reject('r${label++}')`,
    () => `({ then(resolve) { ${body(depth)} resolve(); } })`,
    () => `new Promise((resolve) => later(resolve, ${1 + below(2)}))`,
    () => 'new Promise(setImmediate)',
    () => 'new Promise(process.nextTick)',
    () => `(async () => { ${body(depth)} return ${value(depth - 1)}; })()`,
    () => `Promise.${['all', 'race', 'any', 'allSettled'][below(4)]}([${value(depth - 1)}, ${value(depth - 1)}])`,
  ].slice(0, depth < 0 ? 3 : undefined));

  const callback = (depth) => `() => { ${body(depth)} ${below(7) === 0 ? `throw 't${label++}';` : ''} }`;

  const statement = (depth) => pick([
    () => `timers.push(later(${callback(depth)}, ${1 + below(3)}));`,
    () => `immediates.push(setImmediate(${callback(depth)}));`,
    () => `process.nextTick(${clearsImmediates ? `() => { ${body(depth)} }` : callback(depth)});`,
    () => `queueMicrotask(${callback(depth)});`,
    () => `promises.push(Promise.resolve(${value(depth - 1)}).then(${callback(depth)}));`,
    () => `Promise.resolve(${value(depth - 1)}).finally(${callback(depth)}).catch(() => { ${note()} });`,
    () => `(async () => { try { await ${value(depth - 1)}; } finally { ${body(depth)} } })();`,
    () => `(async () => { for await (const _ of (async function* () {
      yield ${value(depth - 1)}; ${note()} yield* [${value(depth - 1)}];
    })()) { ${body(depth - 1)} } })();`,
    () => `{ let runs = 0; const interval = later(() => {
      if (++runs === 2) clearInterval(interval);
      block(1); ${body(depth - 1)}
    }, 1, setInterval); }`,
    () => (clearsImmediates && below(2) === 0 ? 'clearImmediate(immediates.pop());' : 'clearTimeout(timers.pop());'),
    () => `promises.shift()?.catch(() => { ${note()} });`,
  ]);

  const body = (depth) => note() + Array.from({ length: depth > 0 ? below(3) : 0 }, () => statement(depth - 1)).join('');
  return `const timers = [], immediates = [], promises = []; ${[0, 1, 2, 3].map(() => statement(2)).join('')}`;
}

const order = [];
process.on('uncaughtException', (error) => order.push(`uncaught:${error}`));
process.on('unhandledRejection', (reason) => order.push(`unhandled:${reason.name ?? reason}`));
process.on('rejectionHandled', () => order.push('handled'));

let seed = firstSeed;
process.on('beforeExit', () => {
  if (seed > firstSeed) console.log(seed - 1, order.splice(0).join(' '));
  if (seed === firstSeed + count) return;
  const program = new Function('note', 'later', 'block', generate(Math.imul(seed++, 2654435761)));
  setImmediate(program, (label) => order.push(label), later, block);
});
