function* naturals() {
  try {
    for (let n = 0; ; n++) { console.log('make', n); yield { n }; }
  } finally {
    console.log('closed');
  }
}
const chain = naturals().drop(1).filter(({ n }) => n % 2).flatMap(({ n }, i) => [`n${n}`, `i${i}`]).take(3);
console.log('nothing yet');
console.log(chain.toArray().join());
console.log(naturals().take(3).reduce((sum, { n }) => ({ n: sum.n + n })).n, naturals().find(({ n }) => n).n);
console.log(Iterator.from({ next: () => ({ value: 'x' }) }).map((text, i) => text + i).take(2).toArray().join());
