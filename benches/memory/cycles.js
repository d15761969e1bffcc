// 50 million short-lived objects and closures, each pair in a cycle.
let total = 0;
for (let index = 0; index < 25e6; index++) {
  const node = { index, read: null };
  node.read = () => node.index;
  total += node.read() & 1;
}
console.log(total);
