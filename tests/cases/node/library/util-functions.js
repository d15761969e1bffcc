const util = require('node:util');
const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.code, error.message);
  }
};

const holder = { factor: 2, scale: util.promisify(function scale(value, done) { done(value < 0 && new Error('negative'), value * this.factor); }) };
console.log(holder.scale.name, holder.scale.length, util.promisify(holder.scale) === holder.scale);
holder.scale(4).then(console.log);
holder.scale(-1).catch((error) => console.log(error.message));
const invert = util.callbackify(async function invert(value) { return value ? 1 / value : Promise.reject(null); });
console.log(invert.name, invert.length);
invert(4, console.log);
invert(0, (error) => console.log(error.code, error.message, error.reason));
attempt(() => util.promisify(5));
attempt(() => invert(1));

const samples = [new Date(), /a/, Promise.resolve(), new Map().keys(), new Proxy({}, {}), Object(1n), new TypeError(),
  async () => {}, (function* () {})(), new Uint8Array(), new DataView(new ArrayBuffer()), (function () { return arguments; })(), Object.create(Map.prototype)];
for (const sample of samples) console.log(Object.keys(util.types).filter((name) => util.types[name](sample)).sort().join());

const plain = { validateStream: false };
console.log(JSON.stringify([util.styleText('red', 'x'), util.styleText(['bold', 'bgBlue'], 'x', plain),
  util.styleText('red', `a${util.styleText('green', 'b', plain)}c`, plain), util.styleText('bold', `a${util.styleText('dim', 'b', plain)}c`, plain)]));
console.log(util.stripVTControlCharacters('\x1b[1;31mred\x1b[0m text'), util.formatWithOptions({ depth: 0 }, '%O', { a: {} , b: [1] }));

process.on('warning', (warning) => console.log(warning.name, warning.code, warning.message));
const old = util.deprecate((value) => value + 1, 'use next', 'DEP_X');
console.log(old(1), old(2));

const options = { verbose: { type: 'boolean', short: 'v' }, file: { type: 'string', short: 'f', multiple: true }, level: { type: 'string', default: '1' } };
attempt(() => util.parseArgs({ args: ['-vfa.txt', '--file=b', 'rest', '--', '-x'], options, allowPositionals: true, tokens: true }));
attempt(() => util.parseArgs({ args: ['--no-verbose'], options, allowNegative: true }));
attempt(() => util.parseArgs({ args: ['--any', '-z', '--k=v'], strict: false }));
for (const args of [['--nope'], ['rest'], ['--file'], ['--verbose=1'], ['-f', '-v']]) attempt(() => util.parseArgs({ args, options }));
