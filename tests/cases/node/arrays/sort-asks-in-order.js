// A comparator that prints shows which pairs the sort compares.
function questions(list) {
  const asked = [];
  list.sort((a, b) => (asked.push(`${a}:${b}`), a - b));
  console.log(list.join(), '|', asked.join(' '));
}
questions([3, 1, 2, 5, 4]);
questions([9, 7, 5, 6, 6, 1, 8, 2, 0]);
questions([1, 2, 3, 4]);
questions(new Int8Array([3, 1, 2, 5, 4, 9, 0]));

console.log([3, 1, 2].sort((a, b) => a > b).join());
console.log([10, 9, 1, undefined, , 'b', true, -1].sort());
console.log(new Float64Array([NaN, 0, -0, -Infinity, 2, -1]).sort());

const shrinking = [4, 3, 2, 1];
console.log(shrinking.sort((a, b) => ((shrinking.length = 0), a - b)));
console.log(JSON.stringify(['same start b', 'same start a', 'a\0', 'a', '€a', 'ÿb', '', 1, '1', 1n].sort().map((x) => typeof x + x)));
