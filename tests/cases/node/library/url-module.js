const url = require('node:url');

console.log(url.parse('HTTP://user:p%40ss@Example.com:8080/a b/c?x=1&x=2#top', true));
for (const text of ['/only/path?q', 'https://example.com', '//host/path', 'mailto:ada@example.com', 'file:///tmp/a', 'http://[::1]:80/', '']) {
  console.log(JSON.stringify(Object.values(url.parse(text))));
}
console.log(url.format({ protocol: 'https', hostname: 'example.com', port: 1, pathname: 'a?b', query: { k: 'v w' }, hash: 'h' }));
console.log(url.format(new url.URL('https://a:b@example.com/?q#h'), { auth: false, fragment: false }));
console.log(url.resolve('/one/two/three', 'four'), url.resolve('http://example.com/one', '/two'), url.resolve('a/b', '../c'));
console.log(url.pathToFileURL('/tmp/a b#c%é/').href, url.fileURLToPath('file:///tmp/a%20b'), url.domainToASCII('español.com'));
for (const location of ['https://example.com/', 'file:///a%2Fb', 5]) {
  try {
    url.fileURLToPath(location);
  } catch (error) {
    console.log(error.code, error.message);
  }
}
