// Each use gives Node's answer or fails with a message that names what is missing. It never falls back to English.
const uses = [
  ['de-DE', '1.234,5', () => (1234.5).toLocaleString('de-DE')],
  ['en-GB', '02/01/1970', () => new Date(864e5).toLocaleDateString(['en-gb'], { timeZone: 'UTC' })],
  ['tr', '\u0131', () => 'I'.toLocaleLowerCase('tr')],
  ['sv', 1, () => '\xe4'.localeCompare('z', 'sv')],
  ['unit', '1 m', () => (1).toLocaleString('en-US', { style: 'unit', unit: 'meter' })],
  ['calendar', 'hebrew', () => new Intl.DateTimeFormat('en-US', { calendar: 'hebrew' }).resolvedOptions().calendar],
  ['formatRange', '1\u20132', () => new Intl.NumberFormat('en-US').formatRange(1, 2)],
  ['de', '1.234,5', () => (1234.5).toLocaleString(['default', 'de'])],
  ['iw', 'he', () => Intl.getCanonicalLocales('iw')[0]],
  ['fr', 1, () => new Intl.Locale('fr').getWeekInfo().firstDay],
  ['region', 'en-GB', () => new Intl.Locale('en', { region: 'GB' }).baseName],
  ['maximize', 'US', () => new Intl.Locale('en').maximize().region],
  ['ListFormat', 'a and b', () => ('format' in Intl.ListFormat.prototype ? new Intl.ListFormat().format('ab') : 'a, b')],
  ['PluralRules', 'one', () => new Intl.PluralRules('en-US').select(1)],
];
for (const [name, answer, use] of uses) {
  try {
    console.log(name, use() === answer);
  } catch (error) {
    console.log(name, error.message.includes(name) && error.message.includes('not supported'));
  }
}
