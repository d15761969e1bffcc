console.log(Math.log(14), Math.cos(6), Math.sin(24), Math.cbrt(13), Math.exp(1) === Math.E, Math.log10(11));
console.log(Math.sin(Math.PI), Math.cos(Math.PI / 2), Math.log10(1000), Math.cbrt(-27), Math.hypot(3, 4, 12));
console.log(Math.round(0.49999999999999994), Math.round(-0.5), Math.round(2.5), Math.ceil(-0.2), Math.trunc(-7.9));
console.log(Math.max(-0, 0), Math.min(0, -0), Math.max(1, NaN, 3), Math.min(), Math.hypot(NaN, Infinity));

// Every bit of a few hundred results of each function.
const number = new Float64Array(1), words = new Int32Array(number.buffer);
for (const name of 'sin cos tan atan exp log log2 log10 cbrt sinh cosh tanh acosh'.split(' ')) {
  let checksum = 0;
  for (let i = 1; i < 300; i++) {
    number[0] = Math[name](i * i / 97) || 0;
    checksum = Math.imul(checksum, 31) + words[0] + words[1] | 0;
  }
  console.log(name, checksum);
}
