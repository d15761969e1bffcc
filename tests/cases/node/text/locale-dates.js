const optionSets = [
  {},
  { weekday: 'long', year: 'numeric', month: 'long', day: 'numeric' },
  { month: 'short', day: 'numeric' },
  { year: '2-digit', month: '2-digit', day: '2-digit' },
  { hour: '2-digit', minute: '2-digit' },
  { hour12: false, timeZoneName: 'short' },
  { weekday: 'short', hour: 'numeric' },
  { minute: 'numeric', second: 'numeric', fractionalSecondDigits: 2 },
];
const date = new Date('2024-07-04T04:05:06.789Z');
for (const options of optionSets.map((options) => ({ ...options, timeZone: 'America/New_York' }))) {
  console.log(['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'].map((name) => date[name]('en-US', options)).join(' | '));
}
for (const timeZone of ['UTC', 'Europe/Dublin', 'Asia/Kolkata', 'Australia/Sydney', '-03:30']) {
  const formats = ['full', 'long', 'short'].map((style) => Intl.DateTimeFormat('en', { dateStyle: style, timeStyle: style, timeZone }));
  console.log(formats[0].resolvedOptions().timeZone, formats.map((format) => format.format(date)).join(' | '));
}
const clock = new Intl.DateTimeFormat('en-US', { hour: 'numeric', minute: 'numeric', timeZone: 'UTC' });
console.log(JSON.stringify(clock.formatToParts(date)), JSON.stringify(clock.resolvedOptions()));
