// Resolves and fetches ES modules. The language links a graph only once all of it is here.
'use strict';

const host = require('internal/host');
const page = require('internal/browser/page');
const { parseURL } = require('internal/web/natives');
const { baseURL } = require('internal/browser/location');

/** By URL: a function that hands over the module's source once it has come. */
const requests = new Map();
/** By URL: the source, or `null` if the fetch failed. */
const sources = new Map();
/** The URL of each classic script, by the name of its source. */
const scriptURLs = new Map();
const importMap = new Map();
let inlineCount = 0;
/** Chromium words the error of an `import()` differently. */
let unresolvedImport;

function addImportMap(json) {
  const { imports = {}, scopes = {} } = JSON.parse(json);
  if (Object.keys(scopes).length > 0) throw require('internal/web/interfaces').unsupported('An import map with scopes');
  for (const [specifier, address] of Object.entries(imports)) {
    if (!importMap.has(specifier)) importMap.set(specifier, parseURL(address, baseURL())?.href);
  }
}

/** @param {string} referrer a module's URL, or the name of a classic script */
function resolve(specifier, referrer) {
  const isPrefix = (key) => key.endsWith('/') && specifier.startsWith(key);
  const key = importMap.has(specifier) ? specifier : [...importMap.keys()].filter(isPrefix).sort().at(-1);
  if (key !== undefined) return importMap.get(key) + specifier.slice(key.length);
  const base = sources.has(referrer) ? referrer : (scriptURLs.get(referrer) ?? baseURL());
  const url = parseURL(specifier, /^\.{0,2}\//.test(specifier) ? base : undefined);
  if (url) return url.href;
  const advice = 'Relative references must start with either "/", "./", or "../".';
  const subject = specifier === unresolvedImport ? `'${specifier}'` : `"${specifier}". ${advice}`;
  throw new TypeError(`Failed to resolve module specifier ${subject}`);
}

function sourceOf(url) {
  if (sources.get(url)) return sources.get(url);
  throw new TypeError(`Failed to fetch dynamically imported module: ${url}`);
}

const dataOf = (url) => JSON.parse(sourceOf(url).text);

function fillImportMeta(meta, url) {
  meta.url = url.replace(/#inline-\d+$/, '');
  meta.resolve = (specifier) => resolve(`${specifier}`, url);
}

/** An error here is thrown again when the module is linked, which is the time to report it. */
function importsOf(url) {
  try {
    return page.importsOf(sources.get(url)).map((specifier) => resolve(specifier, url));
  } catch {
    return [];
  }
}

function request(url) {
  if (!requests.has(url)) {
    const { fetchSource, inAdvance } = require('internal/browser/fetching');
    requests.set(
      url,
      inAdvance((finish) => fetchSource(url, (source) => finish(sources.set(url, source)))),
    );
  }
  return requests.get(url);
}

/**
 * Fetches a module and all that it imports.
 * @param {(isComplete: boolean) => void} finish
 */
function fetchGraph(root, finish) {
  const seen = new Set([root]);
  let [pending, isComplete] = [0, true];
  const explore = (...arrived) => {
    for (const url of arrived) {
      isComplete &&= sources.get(url) !== null;
      for (const next of sources.get(url) ? importsOf(url) : []) {
        if (seen.has(next)) continue;
        seen.add(next);
        if (sources.has(next)) arrived.push(next);
        else expect(next);
      }
    }
    if (pending === 0) finish(isComplete);
  };
  const expect = (url) => {
    pending++;
    request(url)(() => (pending--, explore(url)));
  };
  if (sources.has(root)) explore(root);
  else expect(root);
}

/** For `import()`. `start` links and runs the module, or meets the error. */
function fetchForImport({ specifier, referrer, start }) {
  let url;
  try {
    url = resolve(specifier, referrer);
  } catch {
    unresolvedImport = specifier;
    start();
    unresolvedImport = undefined;
    return;
  }
  fetchGraph(url, () => start());
}

/** Gives a URL to a module that is written in the page. */
function addInline(source) {
  const url = `${baseURL().split('#')[0]}#inline-${++inlineCount}`;
  sources.set(url, source);
  return url;
}

function run(url) {
  try {
    page.runModule(url).catch(host.reportError);
  } catch (error) {
    host.reportError(error);
  }
  host.microtaskCheckpoint();
}

/** For a program that is one `.mjs` file. */
function runEntry(source, next) {
  const url = parseURL(encodeURIComponent(source.name.split(/[\\/]/).at(-1)), baseURL()).href;
  sources.set(url, source);
  fetchGraph(url, () => (run(url), next()));
}

module.exports = {
  scriptURLs,
  addImportMap,
  resolve,
  sourceOf,
  dataOf,
  fillImportMeta,
  fetchGraph,
  fetchForImport,
  addInline,
  run,
  runEntry,
};
