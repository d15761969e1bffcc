// Long repetitions are built from halves, and must read the same as short ones.
for (const piece of ['x', 'abc', '\u20acuro', 'long piece '.repeat(500)]) {
  for (const length of [0, 1, 64, 65, 4096, 4097, 10007]) {
    const padded = '!'.padStart(length + 1, piece);
    const isCycle = [0, length >> 1, length - 1].every((at) => !length || padded[at] === piece[at % piece.length]);
    console.log(padded.length, isCycle, padded.slice(-6), piece.repeat(length % 100).length);
  }
}
console.log(JSON.stringify([''.repeat(2 ** 40), 'a'.padEnd(2 ** 40, ''), '5'.padStart(3, '0'), 'ab'.padEnd(5)]));
