// A plain regular expression takes shortcuts that an instance of a subclass does not.
class Subclass extends RegExp {}
const uses = [
  (text, pattern) => text.split(pattern),
  (text, pattern) => text.split(pattern, 2),
  (text, pattern) => text.match(pattern),
  (text, pattern) => text.search(pattern),
  (text, pattern) => text.replace(pattern, '[$&$1]'),
  (text, pattern) => text.replace(pattern, (...parts) => parts.length),
  (text, pattern) => [...pattern[Symbol.matchAll](text)].map((match) => [match.index, ...match]),
  (text, pattern) => pattern.test(text),
];
for (const source of ['', 'a*?', '(,)|(;)', '$', '\\b', '(?<=a)']) {
  const outcomes = (Kind) =>
    JSON.stringify(
      ['', 'g', 'y', 'gu'].flatMap((flags) =>
        ['', 'a,b;a', '\u{1f600}a'].flatMap((text) =>
          uses.map((use) => {
            const pattern = Object.assign(new Kind(source, flags), { lastIndex: 1 });
            return [use(text, pattern), pattern.lastIndex];
          }),
        ),
      ),
    );
  console.log(outcomes(RegExp) === outcomes(Subclass), outcomes(RegExp).length);
}

// Tampering is noticed after the shortcuts have been taken, and so is its end.
const { exec } = RegExp.prototype;
RegExp.prototype.exec = () => null;
console.log('aa'.replace(/a/g, 'b'), /a/.test('a'));
RegExp.prototype.exec = exec;
console.log('aa'.replace(/a/g, 'b'), /a/.test('a'));
Object.defineProperty(RegExp.prototype, 'global', { get: () => false });
console.log('aa'.replace(/a/g, 'b'));
