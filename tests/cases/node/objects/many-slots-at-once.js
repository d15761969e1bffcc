for (const count of [254, 255, 256, 300]) {
  const groups = Array.from({ length: count }, (_, index) => `(?<g${index}>.)`);
  const found = new RegExp(groups.join('')).exec('abcdefg'.repeat(50)).groups;
  found.added = 'new';
  console.log(Object.keys(found).length, found.g0, found[`g${count - 1}`], found.added);
}
