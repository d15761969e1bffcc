const templates = ['$$', '$&', '$`', "$'", '$1', '$2', '$3', '$01', '$10', '$00', '$<year>', '$<none>', '$<year', '$', 'a$'];
for (const template of templates) {
  const patterns = ['24', /(\d)(x)?/g, /(?<year>\d+)/];
  console.log(template, patterns.map((pattern) => 'in 2024!'.replace(pattern, template)).join('  '));
}
console.log('a1b2'.replace(/(?<digit>\d)/g, (...parts) => JSON.stringify(parts)));
console.log('abc'.replaceAll('', '-'), '\u{1f600}x'.replace(/(?:)/gu, '-'), 'aaa'.replace(/a/y, 'b'));

// A long rest after the last match is shared rather than copied.
let words = 'word '.repeat(200) + 'end';
console.log(words.replace(/o/, '$&$&').slice(0, 12), words.replace('word', '\u20ac').length);
while (words.includes(' ')) words = words.replace(/^\w+ /, '');
console.log(words);
