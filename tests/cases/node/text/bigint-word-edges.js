// BigInts on either side of the largest and the smallest machine word.
const edges = [-(2n ** 63n) - 1n, -(2n ** 63n), -7n, -1n, 2n, 2n ** 32n, 2n ** 63n - 1n, 2n ** 63n];
for (const a of edges) {
  for (const b of edges) console.log([a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b].join(' '));
}
