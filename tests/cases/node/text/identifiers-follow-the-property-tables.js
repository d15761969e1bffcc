// The parser and the regular expressions must know the same version of Unicode.
const parses = (name) => {
  try {
    return Boolean(new Function(`var ${name}`));
  } catch {
    return false;
  }
};
let disagreements = 0;
for (let code = 0x10000; code < 0x40000; code += 97) {
  const letter = String.fromCodePoint(code);
  if (parses(letter) !== /\p{ID_Start}/u.test(letter)) disagreements++;
  if (parses(`a${letter}`) !== /\p{ID_Continue}/u.test(letter)) disagreements++;
}
console.log(disagreements);
