const detached = new Uint8Array(4);
detached.buffer.transfer();
const values = () => [1, 2].values();
const mistakes = [
  () => Array.prototype.map.call(null),
  () => [].map('a'),
  () => [].reduce((a) => a),
  () => [].sort(1),
  () => [].with(3, 1),
  () => Array(-1),
  () => Array(1.5),
  () => Array.from(),
  () => Object.freeze([1]).push(1),
  () => Object.freeze([1]).pop(),
  () => Object.freeze([2, 1]).sort(),
  () => new Iterator(),
  () => values().take(-1),
  () => values().flatMap((value) => value).next(),
  () => { const helper = values().map(() => helper.next()); helper.next(); },
  () => new ArrayBuffer(-1),
  () => new ArrayBuffer(2 ** 50),
  () => new DataView(new ArrayBuffer(1)).getInt16(0),
  () => new Uint8Array(-1),
  () => new Int32Array(new ArrayBuffer(5)),
  () => new Int32Array(new ArrayBuffer(8), 1),
  () => new Int32Array(new ArrayBuffer(8), 0, 3),
  () => new BigInt64Array([1]),
  () => new Int8Array(1).set([1, 2]),
  () => detached.map((value) => value),
];
for (const mistake of mistakes) {
  try { mistake(); } catch (error) { console.log(String(error)); }
}
