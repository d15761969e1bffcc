// Those without an offset are in local time, so they are shown in it too.
const local = ['2024-03-05T10:20', '2024-3-5', '2024/03/05 10:20:30.5', '3/5/24', '3/5/50', 'May 5', '5 March 2024 1:02 pm'];
for (const text of [...local, 'Tuesday, March 5, 2024 12:00 AM', '2024-03-05 24:00', 'foo 1', 'Feb 31 2023']) {
  const date = new Date(text);
  console.log(text, '=>', date.toDateString(), date.getHours(), date.getMinutes(), date.getMilliseconds());
}
const zoned = ['2024', '2024-02-30', '+275760-09-13T00:00:00.000Z', '-000001-01-01T00:00Z', '2024-03-05T10:20:30.123456+0530'];
const free = ['Tue, 05 Mar 2024 10:20:30 GMT', 'Mar 5 2024 10:20 GMT-0330 (any (text))', '5-Mar-2024 10:20 PDT', '2024-03-05 10:20+01:30'];
const invalid = ['', 'today', '2024-13-01', '2024-03-05T25:00', '-000000-01-01T00:00Z', '31/12/2024', 'March 5th 2024', '1 2 3 4'];
for (const text of [...zoned, ...free, ...invalid, '+275760-09-13T00:00:00.001Z']) console.log(text, '=>', new Date(text).toJSON());

for (const time of [-8.64e15, -62198755200001, -1, 951782400000, 8.64e15]) {
  const date = new Date(time);
  console.log(date.toISOString(), date.toUTCString(), Date.UTC(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()));
}
