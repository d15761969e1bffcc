const show = (text) => console.log(escape(text));
for (const text of ['Hello', 'stra\xdfe', '\xff\xb5', '\u039f\u0394\u039f\u03a3 \u03a3', '\u0130', 'a\ud800B\u{10400}']) {
  show(text.toUpperCase());
  show(text.toLowerCase());
}
for (const form of ['NFC', 'NFD', 'NFKC', 'NFKD']) show('\u1e9b\u0323\udc00e\u0301\ufb01'.normalize(form));
show('a\ud800\u{1f600}\udc00'.toWellFormed());
