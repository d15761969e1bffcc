// A size that cannot be had is an error that the program can catch, and a large one gives its answer.
const { attempt } = require('./attempt');

const PRIME = 1_000_000_007n;

attempt({
  'doubling string'() { for (let text = 'a'; ; ) text += text; },
  repeat: () => 'a'.repeat(2 ** 30),
  join: () => new Array(1e9).join('ab'),
  shift: () => 1n << (1n << 40n),
  power: () => 7n ** (10n ** 10n),
  'array length': () => new Array(2 ** 32),
  'longest array': () => new Array(2 ** 32 - 1).length,
  'distant index'() {
    const sparse = [];
    sparse[4e9] = 1;
    return [sparse.length, Object.keys(sparse)];
  },
  buffer: () => new ArrayBuffer(2 ** 53 - 1),
  'typed array': () => new Float64Array(2 ** 32),
  'product and quotient in pieces'() {
    const left = -(3n ** 900_000n), right = 7n ** 400_000n + 1n, product = left * right - 5n;
    return [product % PRIME, product / right === left, product % right, (product / 11n ** 9000n) % PRIME];
  },
  'digits in pieces'() {
    const number = -(10n ** 150_000n) - 12n ** 30_000n, digits = `${number}`;
    return [digits.length, digits.slice(0, 4), digits.slice(-9), BigInt(digits) === number, number.toString(7).slice(-9)];
  },
});
