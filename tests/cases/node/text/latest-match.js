const statics = () => ['$1', '$2', '$3', '$&', '$+', '$`', "$'", '$_'].map((name) => RegExp[name]).join('|');
/(b)(c)/.test('abcd');
console.log(statics());
/(x)/.test('a failure changes nothing');
console.log(statics());
'1-2-3'.replace(/(\d)-/g, '');
console.log(statics());
'one two'.split(/( )/);
console.log(statics());

const match = /(?<first>a)(?<second>x)?|(?<first>b)/d.exec('-b');
console.log(JSON.stringify([match, match.index, match.groups, match.indices, match.indices.groups]));
console.log(RegExp.escape('1.5 + a-b\n'), String(new RegExp('/[/]\n')), String(/a/.compile('b', 'gi')));

// More patterns than the cache keeps, while a literal stays in use.
let matches = 0;
for (let round = 0; round < 300; round++) matches += new RegExp(`${round}|${'x'.repeat(2000)}`).global + /7$/.test(round);
console.log(matches);

// A subclass reads the same statics, and strict code may assign to them to no effect.
class Pattern extends RegExp {
  static overwrite() {
    RegExp.$1 = 'ignored';
  }
}
new Pattern('a').compile('(b)').test('abc');
Pattern.overwrite();
console.log(Pattern.$1, Pattern.rightContext);
