// The fast searches agree with a naive one, whichever way the haystack and the needle are stored.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const word = (letters, length) => Array.from({ length }, () => letters[random(letters.length)]).join('');
const positions = (haystack, needle) =>
  [...Array(haystack.length + 1).keys()].filter((at) => haystack.slice(at, at + needle.length) === needle);

// The bytes of U+6161 and its neighbours also match halfway through a code unit.
for (const letters of ['ab', 'a\xe9', 'a\u6161\u6100', '\u0100\x01']) {
  let [found, wrong] = [0, 0];
  for (let round = 0; round < 60; round++) {
    const [haystack, from] = [word(letters, random(120)), random(60)];
    const needle = round % 2 ? word(letters, 1 + random(6)) : haystack.substr(random(90), 15 + random(9)) || 'a';
    const all = positions(haystack, needle);
    found += all.length;
    wrong += haystack.indexOf(needle, from) !== (all.find((at) => at >= from) ?? -1);
    wrong += haystack.lastIndexOf(needle, from) !== (all.findLast((at) => at <= from) ?? -1);
    wrong += haystack.split(needle).join('|') !== haystack.replaceAll(needle, '|');
  }
  console.log(found, wrong);
}
