// A value that a store would round or wrap to an element is still not that element.
const contents = [1, 255, -1, 0.1, -0, NaN, 257, 0, 1];
for (const Type of [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint32Array, Float32Array, Float64Array]) {
  const list = new Type([9, ...contents]).subarray(1);
  const places = [...contents, '1', 1n, undefined].map((wanted) =>
    [list.indexOf(wanted, 1), list.lastIndexOf(wanted, -2), +list.includes(wanted)].join());
  console.log(Type.name, places.join(' '));
}
