// Opens the viewer in Chromium from each of its sources, and reads it as a user would: by its names and roles.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const fromRoot = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));
const LOOPSCOPE = process.env.LOOPSCOPE ?? fromRoot('target/debug/loopscope');
const PLAYGROUND = process.env.PLAYGROUND ?? fromRoot('target/site');
export const EXAMPLES = fromRoot('examples');

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'loopscope-viewer-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

export function saveFile(name, text) {
  const file = path.join(scratch, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  return file;
}

export function launch() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(fs.existsSync) });
}

/** Gives the address of the page that `view -o` writes. */
export function record(file, ...options) {
  const page = path.join(scratch, `${path.basename(file)}.recorded.html`);
  const { stderr, error } = spawnSync(LOOPSCOPE, ['view', file, '-o', page, ...options]);
  assert.ok(fs.existsSync(page), `${error ?? stderr}`);
  return pathToFileURL(page).href;
}

/** Starts `loopscope view` for the length of a test, and gives its address. */
export async function serve(test, ...options) {
  const server = spawn(LOOPSCOPE, ['view', '--no-open', ...options], { stdio: ['ignore', 'pipe', 'ignore'] });
  test.after(() => server.kill());
  for await (const address of createInterface(server.stdout)) return address;
  return assert.fail('loopscope view printed no address');
}

/** A static host that knows few media types, with the playground in a folder of it. */
export async function hostPlayground(test) {
  assert.ok(fs.existsSync(PLAYGROUND), 'run playground/build first');
  const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
  const server = http.createServer((request, response) => {
    const file = path.join(PLAYGROUND, path.basename(request.url));
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.setHeader('Content-Type', types[path.extname(file)] ?? 'application/octet-stream');
    return response.end(fs.readFileSync(file));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/class/index.html`;
}

export class Viewer {
  /** Waits for `text`. The test fails if the page throws, or asks for anything from another origin. */
  static async open(browser, test, address, options = {}, text = /^Step [\d,]+ of/) {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...options });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('request', (request) => {
      const url = new URL(request.url());
      if (url.host !== '' && url.host !== new URL(address).host) faults.push(url.href);
    });
    test.after(() => page.close().then(() => assert.deepEqual(faults, [])));
    await page.goto(address);
    await page.getByText(text).waitFor();
    return new Viewer(page);
  }

  constructor(page) {
    this.page = page;
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  panel(name) {
    return this.page.getByRole('region', { name, exact: true });
  }

  /** What a panel holds, without its heading. */
  read(name) {
    return this.panel(name).locator('.content').innerText();
  }

  explanation() {
    return this.panel('Explanation').innerText();
  }

  /** Steps forward until the explanation matches. */
  async advanceTo(pattern) {
    while (!pattern.test(await this.explanation())) {
      assert.ok(await this.button('Step forward').isEnabled(), `no step matches ${pattern}`);
      await this.page.keyboard.press('ArrowRight');
    }
  }

  async finalOutput() {
    if (await this.button('Last step').isEnabled()) await this.button('Last step').click();
    return (await this.read('Console')).trim();
  }

  async settle() {
    await this.page.getByText('Running…').waitFor({ state: 'hidden' });
  }

  async choose(example) {
    await this.page.getByLabel('Examples').selectOption(example);
    await this.settle();
  }

  async run(program) {
    await this.button('Edit').click();
    await this.page.getByLabel('Program', { exact: true }).fill(program);
    await this.button('Run').click();
    await this.settle();
  }
}
