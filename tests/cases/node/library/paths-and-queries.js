const path = require('node:path');
const querystring = require('node:querystring');

for (const each of ['', '.', '..', '/', '//', '//a', 'a/', './', '/a/b.tar.gz', 'a//b/../.hidden', '../../x/./y.', '/../a//', 'a/..', '..b']) {
  console.log(JSON.stringify([each, path.normalize(each), path.dirname(each), path.basename(each), path.extname(each), path.parse(each)]));
}
console.log(path.join(), path.join('a', '', '../..', 'b/'), path.resolve('/a', 'b', '/c/', 'd/'), path.basename('/a/b.js', '.js'), path.basename('/a/.js', '.js'));
console.log(path.relative('/a/b/c', '/a/d'), path.relative('/', '/a'), JSON.stringify(path.relative('/a', '/a/')), path.resolve() === process.cwd());
console.log(path.format({ root: '/', name: 'a', ext: 'txt' }), path.format({ dir: 'x', base: 'y', name: 'ignored' }));
try {
  path.join('a', 1);
} catch (error) {
  console.log(error.code, error.message);
}

console.log(querystring.parse('a=1&a=2&b&c=x+y%20z&&=v&d=%E2%82%AC%zz=1'), querystring.parse('a:1;b:2', ';', ':', { maxKeys: 1 }));
console.log(querystring.stringify({ a: [1, 'b c'], '€': true, none: null, empty: [], nested: {} }));
