// Neighbours that nearly share their keys must not share a layout.
const rows = '[{"a":1,"b":2},{"a":3,"b":4},{"a":5},{"a":6,"b":7,"c":8},{"b":9,"a":0},{"a":1,"a":2},{"a":1,"0":2},' +
  '{"a":1,"0":3},{"\\u0061":4},{"__proto__":1},{"__proto__":2}]';
console.log(JSON.stringify(JSON.parse(rows)));
console.log(JSON.parse('[-0, 1e400, 9007199254740993, 123456789012345, 0.1]').map((n) => (Object.is(n, -0) ? '-0' : n)).join());
console.log(JSON.stringify(JSON.parse('["é\\n\\ud83d\\ude00\\ud83d", "ሴ\\u0001", "\\/"]')));

const changing = { first: { toJSON() { delete changing.second; changing.third = 'late'; changing.added = 1; return 1; } }, second: 2, third: 3 };
console.log(JSON.stringify(changing));
console.log(JSON.stringify({ empty: {}, none: [], skipped: { f() {} }, list: [undefined, new Number(1)] }, null, 2));
console.log(JSON.stringify({ 1: 'one', b: { 1: 2, c: 3 }, c: 4 }, ['b', 1, 'b']));
