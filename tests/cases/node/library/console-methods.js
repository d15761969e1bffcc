const { Console } = require('node:console');
const { log } = console;

console.group('outer', 1);
log('two\nlines', { a: 1 });
console.group();
console.count();
console.count('other');
console.count();
console.countReset();
console.count();
console.table([{ a: 1, b: 'x' }, { a: { x: 1, y: 2, z: 3 }, c: [1, 2, 3, 4, 5], 2: '日本' }, 5]);
console.groupEnd();
console.groupEnd();
console.groupEnd();
console.table({ first: { a: 1, b: 2 }, second: { b: 3 } }, ['b', 'missing']);
console.table(new Map([['k', { v: 1 }]]));
console.table(new Set([1]).values());
console.table([]);
console.table('not a table');
console.dir({ a: { b: 1 } }, { depth: 0 });

const written = [];
const own = new Console({ stdout: { write: (text) => written.push(text) }, ignoreErrors: false, groupIndentation: 4, inspectOptions: { depth: 0 } });
own.group('own');
own.assert(false, 'not %s', 'so');
own.assert(false, { a: [1] });
own.assert(true);
log(written, own instanceof Console, console instanceof Console);

const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, text.toUpperCase());
log('captured');
process.stdout.write = write;

console.log = (...args) => log(args[0], args[1], /^[\d.]+ms$/.test(args[2]), args.slice(3));
console.time('work');
console.timeLog('work', 'extra');
console.timeEnd('work');
