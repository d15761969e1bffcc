let size = 0;
for (let round = 0; round < 8; round++) {
  const tree = library.parse(SAMPLE, { ecmaVersion: 'latest', locations: round % 2 === 1 });
  size += tree.end + tree.body.length;
}
console.log(size);
