for (const number of [0, -0, 0.5, 1.5, 2.5, -2.5, 1.005, 1.45, 0.125, 9.995, 99.99, 1e-7, 123456.789, 1e21, 2 ** 53 + 2]) {
  const fixed = [0, 2, 20].map((digits) => number.toFixed(digits));
  const precise = [1, 2, 3, 25].map((digits) => number.toPrecision(digits));
  const exponential = [undefined, 0, 2].map((digits) => number.toExponential(digits));
  console.log([...fixed, ...precise, ...exponential, number.toString(3), number.toString(36)].join(' '));
}
for (const text of ['  42px', '-0', '0x1F', '1e3', '.5e-1x', '1.e', '-.', '+Infinity!', '9007199254740993', '', '1_0']) {
  console.log(parseInt(text), parseInt(text, 16), parseFloat(text));
}
console.log(parseInt('z'.repeat(30), 36), parseInt('1'.repeat(1100), 2), parseInt(5e-7), parseInt('1', 37));
console.log(BigInt.asIntN(8, 255n), BigInt.asUintN(64, -1n), BigInt(1e21), (-255n).toString(16));
