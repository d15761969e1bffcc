const url = new URL('../b c/./d?x=1 2&y=%C3%A9#é', 'HTTPS://user:pw@Bücher.example:443/a/z/');
console.log(url, JSON.stringify({ url }), `${url}`);
const { searchParams } = url;
searchParams.append('z', 'a&b=c+~*');
searchParams.delete('x');
console.log(url.search, searchParams.size);
url.search = '?k=1&j=2&k=3';
console.log(searchParams, searchParams.getAll('k'), searchParams.has('k', '3'), searchParams.get('none'));
searchParams.set('k', 9);
searchParams.sort();
Object.assign(url, { port: '8080', protocol: 'http', pathname: 'p?q', hash: '', username: '', password: '' });
url.port = 'nonsense';
console.log(url.href, url.origin);
url.href = 'mailto:me@example.com?subject=hi';
console.log(url.origin, url.pathname, [...searchParams]);
searchParams.delete('subject');
console.log(url.href, URL.parse('/x'), URL.canParse('/x', 'file:///'), new URL('http://[::1]:80/').host);

const query = new URLSearchParams({ page: 2, tags: ['a', 'b'], none: undefined });
console.log(`${query}`, Object.fromEntries(query), query.keys(), `${new URLSearchParams(query)}`);
query.forEach((value, name) => query.delete(name));
console.log(query, new URLSearchParams('?a&=b&&c=%zz+%E2%82%AC'), { a: { b: { url, query } } });
for (const misuse of [() => new URL('nowhere'), () => new URL('/', 'x'), () => new URLSearchParams([[1]]), () => query.get()]) {
  try { misuse(); } catch (error) { console.log(error.name, error.message, { ...error }); }
}
