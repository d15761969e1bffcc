const optionSets = [
  undefined,
  { minimumFractionDigits: 2 },
  { maximumFractionDigits: 0, useGrouping: false },
  { maximumSignificantDigits: 2, signDisplay: 'exceptZero' },
  { minimumIntegerDigits: 5, roundingMode: 'halfEven', maximumFractionDigits: 2 },
  { style: 'percent', minimumFractionDigits: 1 },
  { style: 'currency', currency: 'USD', currencySign: 'accounting' },
  { style: 'currency', currency: 'jpy' },
  { style: 'currency', currency: 'CHF' },
  { style: 'currency', currency: 'EUR', notation: 'compact' },
  { notation: 'compact', compactDisplay: 'long', maximumFractionDigits: 1 },
  { notation: 'scientific' },
];
for (const options of optionSets) {
  const { format } = new Intl.NumberFormat('en-US', options);
  console.log([0, -0.0004, 1.005, -1234.5, 999999, 1.5e15, NaN, 12345678901234567890n].map(format).join(' | '));
}
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });
console.log(JSON.stringify(dollars.formatToParts(-1234.5)), JSON.stringify(dollars.resolvedOptions()));

const words = ['b', 'A', 'a', '\xe1', 'item10', 'item2', 'B', '_'];
console.log(words.toSorted((a, b) => a.localeCompare(b)).join(' '));
console.log(words.toSorted(new Intl.Collator('en', { numeric: true, caseFirst: 'upper' }).compare).join(' '));
for (const sensitivity of ['base', 'accent', 'case', 'variant']) {
  console.log(sensitivity, ['A', '\xe1'].map((other) => 'a'.localeCompare(other, undefined, { sensitivity })).join(' '));
}
