// What date libraries ask of `Intl`, and the edges of its arguments.
console.log('getWeekInfo' in Intl.Locale.prototype, {} instanceof Intl.PluralRules);
for (const tag of ['en', 'EN-us']) {
  const locale = new Intl.Locale(tag);
  console.log(`${locale}`, locale.language, locale.region, locale.script, locale.numeric, locale.baseName);
  console.log(locale.getWeekInfo(), locale.weekInfo.firstDay, locale.getTextInfo());
  console.log(new Intl.NumberFormat(locale).resolvedOptions().locale, Intl.getCanonicalLocales([locale, 'en']));
}
for (const timeZone of ['America/New_York', 'UTC']) {
  for (const year of [1850, 1960, 1971]) {
    const named = (timeZoneName) => new Date(Date.UTC(year, 0, 5)).toLocaleDateString('en', { timeZone, timeZoneName });
    console.log(named('short'), named('long'));
  }
}
console.log(new Intl.NumberFormat('en').format(`0x${'f'.repeat(20)}`));
console.log(new Intl.Segmenter('en').segment('ab')[Symbol.iterator]());
for (const misuse of [
  () => new Intl.Locale(),
  () => Intl.Locale('en'),
  () => Intl.Segmenter(),
  () => new Intl.Segmenter('en', { localeMatcher: 'near' }),
  () => new Intl.NumberFormat('en', { unitDisplay: 'wide' }),
  () => new Intl.DateTimeFormat('en', { timeZone: 'localtime' }),
]) {
  try {
    console.log(misuse());
  } catch (error) {
    console.log(`${error}`);
  }
}
