// Drives the viewer in Chromium. It needs `cargo build` and `playground/build`.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { EXAMPLES, Viewer, hostPlayground, launch, record, saveFile, serve } from './driver.mjs';

/** From the first version. People keep links, so this one must never be refreshed. */
const STORED_LINK =
  '#run=1.eJxVjsEKwjAQRH-lLEhbiKUFUUhPlXrw4EHw6CU0i400WWlSFEo_yO_wx9x6Ufc284adGcEpiyDBKuOyqwcBAR-BDY_hZCzSEJKGnKcOs44uIspFFL-ecVqeHUf21qI2KuB_qGYnc3RP0mj5KxZRkef84aBCm_XKabJJmpbc6ht0qjfEzePEuiU_r3Ck8UNb1EM3D_UVmnW121b1cQaIGuRGgOYSkMUm_x7TgDeQq-kNzpZHRw';

const browser = await launch();
const open = (...given) => Viewer.open(browser, ...given);
const example = (name) => path.join(EXAMPLES, name);

async function stepsThereAndBack(viewer) {
  const shown = async () => (await viewer.page.locator('main').innerText()) + (await viewer.explanation());
  const seen = [];
  assert.ok(await viewer.button('Step back').isDisabled());
  while (await viewer.button('Step forward').isEnabled()) {
    seen.push(await shown());
    await viewer.button('Step forward').click();
  }
  assert.equal((await viewer.read('Console')).trim(), 'first\nsecond\nthird');
  for (const expected of seen.reverse()) {
    await viewer.button('Step back').click();
    assert.equal(await shown(), expected);
  }
  assert.ok(await viewer.button('Step back').isDisabled());
}

describe('the viewer', () => {
  after(() => browser.close());

  describe('a recording', () => {
    test('steps forward and back', async (t) => {
      await stepsThereAndBack(await open(t, record(example('timeout-zero.js')), { offline: true }));
    });

    test('of each example ends with its output, and fits a phone', async (t) => {
      for (const name of fs.readdirSync(EXAMPLES).filter((file) => /\.(m?js|html)$/.test(file))) {
        const viewer = await open(t, record(example(name)), { viewport: { width: 360, height: 740 } });
        assert.notEqual(await viewer.finalOutput(), '', name);
        assert.equal(await viewer.page.evaluate(() => document.documentElement.scrollWidth), 360, name);
      }
    });

    test('moves a timer from the host to its queue to the stack, and says why it is late', async (t) => {
      const viewer = await open(t, record(example('blocking-loop.js')));
      const places = ['libuv', 'Task queue', 'Call stack'];
      for (const [index, moment] of [/holds/, /is due, and enters/, /takes .*overdue/].entries()) {
        await viewer.advanceTo(moment);
        const holds = await Promise.all(places.map(async (name) => /function overdue/.test(await viewer.read(name))));
        assert.deepEqual(
          holds,
          places.map((_, place) => place === index),
        );
      }
      assert.match(await viewer.explanation(), /due at 10\d(\.\d+)? ms.*busy/);
      await viewer.panel('Call stack').getByRole('button').click();
      assert.match(await viewer.explanation(), /Scheduled by the script .*line 4/);
    });

    test('shows suspended functions, and goes to the step of a console line', async (t) => {
      const viewer = await open(t, record(example('async-await.js')));
      await viewer.finalOutput();
      await viewer.panel('Console').getByText('both are on').click();
      assert.match(await viewer.read('Suspended functions'), /'tea'[^]*awaits\s+sleep[^]*'coffee'/);
      assert.match(await viewer.read('Call stack'), /log/);
    });

    test('draws which closures share a variable', async (t) => {
      const viewer = await open(t, record(example('closures.js')));
      await viewer.finalOutput();
      assert.deepEqual(await viewer.panel('Heap').locator('.variable').allInnerTexts(), ['count 2', 'count 1']);
      assert.equal(await viewer.panel('Heap').locator('path').count(), 4);
    });

    test('plays to the end', async (t) => {
      const viewer = await open(t, record(example('microtasks-and-tasks.js')));
      await viewer.page.getByLabel('Speed').selectOption('16');
      await viewer.page.locator('h1').click();
      await viewer.page.keyboard.press('Space');
      await viewer.page.getByText('The program has ended').waitFor();
      assert.equal((await viewer.read('Console')).match(/^\d/gm).join(''), '12345');
    });

    test("keeps a program's HTML, source and output as text", async (t) => {
      const markup = '<img src=x onerror="window.ran = 1"><!--<script>';
      const script = `console.log(${JSON.stringify(markup)}, '</' + 'script>')`.replace('<!--', '<\\!--');
      const file = saveFile('markup.html', `<p onclick="window.ran = 1">&lt;img src=x></p><script>${script}</script>`);
      const viewer = await open(t, record(file));
      assert.equal(await viewer.finalOutput(), `${markup} </script>`);
      await viewer.panel('Page').getByText('<img src=x>').click();
      assert.deepEqual(await viewer.page.evaluate(() => [window.ran, document.images.length]), [undefined, 0]);
    });

    test('keeps names as text at every step', async (t) => {
      const name = '<img src=x onerror=ran=1>';
      const program = `const key = '${name}</script>', all = { async [key](given) { await (() => given + key); throw Error(key); } };
        new EventTarget().addEventListener(key, all[key]);
        setTimeout(all[key], 1, { [key]: Symbol(key) });`;
      const viewer = await open(t, record(saveFile(`${name}.js`, program)));
      assert.equal(await viewer.page.title(), `${name}.js – loopscope`);
      await viewer.advanceTo(/<img .* goes on the stack/);
      while (await viewer.button('Step forward').isEnabled()) {
        assert.deepEqual(await viewer.page.evaluate(() => [window.ran, document.images.length]), [undefined, 0]);
        await viewer.page.keyboard.press('ArrowRight');
      }
      assert.ok((await viewer.finalOutput()).includes(`Error: ${name}</script>`));
    });

    test('says when it is damaged, or of another version', async (t) => {
      const whole = fs.readFileSync(new URL(record(example('timeout-zero.js'))), 'utf8');
      const lastLine = whole.lastIndexOf('{"type":"end"');
      for (const [text, expected] of [
        [whole.slice(0, lastLine), /recording is damaged/],
        [whole.slice(0, lastLine + 9), /recording is damaged/],
        [whole.replace('"version":1', '"version":2'), /of version 2/],
      ]) {
        await open(t, pathToFileURL(saveFile('changed.html', text)).href, {}, expected);
      }
    });

    test('keeps the steps before a limit', async (t) => {
      const viewer = await open(t, record(saveFile('endless.js', 'console.log(1);\nfor (;;);'), '--max-steps', '9999'));
      assert.match(await viewer.finalOutput(), /^1\n[^]*--max-steps/);
      assert.match(await viewer.explanation(), /A limit stopped the run/);
    });
  });

  for (const [name, start] of [
    ['the server', serve],
    ['the playground', hostPlayground],
  ]) {
    describe(name, () => {
      test('steps forward and back', async (t) => {
        const viewer = await open(t, await start(t));
        await viewer.choose('A timeout of zero');
        await stepsThereAndBack(viewer);
      });

      test('runs an edit in either host, and shows a syntax error at its place', async (t) => {
        const viewer = await open(t, await start(t));
        await viewer.run('console.log(typeof process, typeof document)');
        assert.equal(await viewer.finalOutput(), 'object undefined');
        await viewer.page.getByLabel('Host').selectOption('Browser');
        await viewer.settle();
        assert.equal(await viewer.finalOutput(), 'undefined object');
        await viewer.run('let fine;\nlet broken = ;\nlet later;');
        assert.match(await viewer.read('Source'), /broken = ;\s+.*SyntaxError: Unexpected token.*\s+let later/);
      });

      test('marks a race, and switches between its outcomes', async (t) => {
        const viewer = await open(t, await start(t));
        await viewer.run("setTimeout(console.log, 0, 'a');\nsetImmediate(console.log, 'b');");
        await viewer.advanceTo(/race/);
        assert.equal(await viewer.finalOutput(), 'a\nb');
        await viewer.button('Outcomes').click();
        await viewer.button('Show outcome 2').click();
        await viewer.settle();
        assert.equal(await viewer.finalOutput(), 'b\na');
      });

      test('finds the race in an example, and none in its fix', async (t) => {
        const viewer = await open(t, await start(t));
        for (const [title, verdict] of [
          ['A lost update', /^3 outcomes/],
          ['A lost update, fixed', /^1 outcome/],
        ]) {
          await viewer.choose(title);
          await viewer.button('Outcomes').click();
          await viewer.page.getByText(verdict).waitFor();
          await viewer.button('Close').click();
        }
      });

      test('adds a click to a page at the current time', async (t) => {
        const viewer = await open(t, await start(t));
        await viewer.choose('Requests with fetch');
        await viewer.advanceTo(/console shows.*the timer/);
        await viewer.button('Click button#help now').click();
        await viewer.settle();
        assert.match(await viewer.finalOutput(), /^1\d\d ms: the click[^]*^3\d\d ms: the click/m);
      });
    });
  }

  describe('only the server', () => {
    test('refuses a request without its token or for another host', async (t) => {
      const address = await serve(t);
      const status = async (url, options) =>
        (await once(http.request(url, options).end(), 'response'))[0].resume().statusCode;
      assert.equal(await status(address), 200);
      assert.equal(await status(new URL('/', address)), 403);
      assert.equal(await status(`${address.slice(0, -1)}x`, { method: 'POST' }), 403);
      assert.equal(await status(address, { headers: { Host: 'elsewhere.example' } }), 403);
    });

    test('reads what its file may, and without a file nothing', async (t) => {
      const files = [saveFile('app/beside.txt', 'beside'), saveFile('app/.hidden', 'x'), saveFile('outside.txt', 'x')];
      const program = `for (const file of ${JSON.stringify(files)}) {
        try { console.log(require('fs').readFileSync(file, 'utf8')); } catch { console.log('no'); }
      }`;
      for (const [options, expected] of [
        [[saveFile('app/main.js', '')], 'beside\nno\nno'],
        [[], 'no\nno\nno'],
      ]) {
        const viewer = await open(t, await serve(t, ...options));
        await viewer.run(program);
        assert.equal(await viewer.finalOutput(), expected);
      }
    });
  });

  describe('only the playground', () => {
    test('shares any text in a link', async (t) => {
      const text = 'é 日本語 👩‍👩‍👧 %25 #&+ \u202e';
      const viewer = await open(t, await hostPlayground(t));
      await viewer.run(`console.log('${text}')`);
      await viewer.button('Share').click();
      await viewer.page.waitForURL(/#run=/);
      assert.equal(await (await open(t, viewer.page.url())).finalOutput(), text);
    });

    test('opens a stored link with its schedule, seed, date and step', async (t) => {
      const viewer = await open(t, (await hostPlayground(t)) + STORED_LINK, {}, /^Step 5 of/);
      assert.equal(await viewer.finalOutput(), '1700000000000 0.773381802821399\né');
      await viewer.page.evaluate(() => (location.hash = ''));
      await viewer.panel('Source').getByText('nested-calls.js').waitFor();
    });

    test('says when a link is damaged, or of another version', async (t) => {
      const address = await hostPlayground(t);
      await open(t, address + STORED_LINK.slice(0, -9), {}, /link is damaged/);
      await open(t, address + STORED_LINK.replace('=1.', '=2.'), {}, /of version 2/);
    });

    test('holds 500 frames, and stops an endless loop', async (t) => {
      const viewer = await open(t, await hostPlayground(t));
      await viewer.run(
        'let n = 0;\nfunction f() { n++; f(); }\ntry { f(); } catch (e) { console.log(e.name, n >= 500); }',
      );
      assert.equal(await viewer.finalOutput(), 'RangeError true');
      await viewer.run('console.log(1);\nfor (;;);');
      assert.match(await viewer.finalOutput(), /^1\n/);
      assert.match(await viewer.explanation(), /A limit stopped the run/);
    });
  });
});
