const segmenter = new Intl.Segmenter('en-US');
const segments = segmenter.segment('e\u0301👩‍👩‍👧🇳🇴\r\n\ud800x');
console.log([...segments].map(({ segment, index }) => [segment.length, index]).join(' '));
console.log(segments.containing(3).index, segments.containing(-1), segments.containing(99), [...segmenter.segment('')]);
console.log(segmenter.segment('ab').containing(), segmenter.resolvedOptions());
