const words = Array.from({ length: 20000 }, (_, index) => `word${(index * 7919) % 5003}`);
let total = 0;
for (let round = 0; round < 50; round++) {
  const counts = new Map();
  const seen = new Set();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  for (let index = 0; index < 30000; index++) {
    if (seen.has(index % 9973)) seen.delete(index % 9973);
    else seen.add(index % 9973);
  }
  for (const [word, count] of counts) total += word.length * count;
  total += seen.size;
}
console.log(total);
