// Every file call, written once for its synchronous, callback and promise forms.
//
// A call checks its arguments at once and returns its work as a function. An asynchronous form runs that work when the
// thread pool has taken the call through its steps, so the files change in the order in which the calls end. Work that
// opens a file says what path it `needs`, and whether it `creates` one.
'use strict';

const files = require('internal/files');
const { AbortError, invalidType } = require('internal/errors');
const { Stats, Dirent, constants } = require('internal/fs/stats');
const { toPath } = files;

const toBuffer = (...source) => require('buffer').Buffer.from(...source);
const descriptors = () => require('internal/fs/descriptors');
const join = (folder, name) => (folder.endsWith('/') ? folder + name : `${folder}/${name}`);
const isUtf8 = (encoding) => /^utf-?8$/i.test(encoding);

function readOptions(options) {
  if (options === undefined || options === null || typeof options === 'function') return {};
  if (typeof options === 'string') return { encoding: options };
  if (typeof options !== 'object') throw invalidType('options', 'one of type string or object', options);
  return options;
}

/** Text in UTF-8 stays text, which spares loading `Buffer`. */
function encode(data, encoding) {
  if (ArrayBuffer.isView(data)) return data;
  if (typeof data !== 'string') {
    throw invalidType('data', 'of type string or an instance of Buffer, TypedArray, or DataView', data);
  }
  return isUtf8(encoding ?? 'utf8') ? data : toBuffer(data, encoding);
}

/** The result of `action`, or `undefined` if it fails with one of `codes`. */
function ignoring(codes, action) {
  try {
    return action();
  } catch (error) {
    if (!codes.includes(error.code)) throw error;
  }
}

const find = (systemCall, path) => ignoring(['ENOENT', 'ENOTDIR'], () => files.describe(systemCall, path));

function refuseOption(isGiven, name) {
  if (isGiven) throw require('internal/natives').unsupported(name);
}

const toFile = (file) => (typeof file === 'number' ? file : toPath(file));

/** The usual call is one native. Any other goes through a descriptor. */
const isPlain = (file, flag, usualFlag) => flag === usualFlag && typeof file === 'string' && !file.startsWith('/dev/std');

function readFile(given, options) {
  const { encoding, flag = 'r' } = readOptions(options);
  const file = toFile(given);
  const decode = (buffer) => (encoding && encoding !== 'buffer' ? buffer.toString(encoding) : buffer);
  if (!isPlain(file, flag, 'r')) return () => decode(descriptors().using(file, flag, descriptors().readToEnd));
  const work = () => (isUtf8(encoding) ? files.read('read', file, true) : decode(toBuffer(files.read('read', file).buffer)));
  return Object.assign(work, { needs: file });
}

const writer = (usualFlag, write) => (given, data, options) => {
  const { encoding, flag = usualFlag } = readOptions(options);
  const contents = encode(data, encoding);
  const file = toFile(given);
  const work = isPlain(file, flag, usualFlag)
    ? () => write('open', file, contents)
    : () => void descriptors().using(file, flag, (fd) => descriptors().write(fd, contents));
  const folder = typeof file === 'string' ? file.slice(0, file.lastIndexOf('/') + 1) : '';
  return Object.assign(work, { needs: folder, creates: true });
};

const describer = (systemCall) => (file, options) => {
  const path = toPath(file);
  refuseOption(options?.bigint, `The option 'bigint' of fs.${systemCall}`);
  const describe = options?.throwIfNoEntry === false ? find : files.describe;
  return () => {
    const description = describe(systemCall, path);
    return description && new Stats(description);
  };
};

function readdir(file, options) {
  const root = toPath(file);
  const { withFileTypes, recursive, encoding } = readOptions(options);
  refuseOption(encoding && !isUtf8(encoding), `The encoding '${encoding}' of fs.readdir`);
  return () => {
    const found = [];
    const folders = [{ path: root, prefix: '' }];
    for (const { path, prefix } of folders) {
      for (const name of files.list('scandir', path)) {
        // A dot-file is listed, but what it is may be out of bounds.
        const describe = () => files.describe('lstat', join(path, name)).kind;
        const kind = (withFileTypes || recursive) && ignoring(['ERR_ACCESS_DENIED'], describe);
        found.push(withFileTypes ? new Dirent(name, kind, path) : prefix + name);
        if (recursive && kind === 'directory') folders.push({ path: join(path, name), prefix: `${prefix}${name}/` });
      }
    }
    return found;
  };
}

/** Gives the first folder that it had to make. */
function makeFolders(path) {
  if (find('stat', path)?.kind === 'directory') return undefined;
  try {
    files.makeDirectory('mkdir', path);
    return path;
  } catch (error) {
    const parent = require('path').dirname(path);
    if (error.code !== 'ENOENT' || parent === path) throw error;
    const first = makeFolders(parent);
    // A path that ends in `..` is there now.
    if (!find('stat', path)) files.makeDirectory('mkdir', path);
    return first;
  }
}

function mkdir(file, options) {
  const path = toPath(file);
  return () => (options?.recursive ? makeFolders(path) : files.makeDirectory('mkdir', path));
}

function mkdtemp(prefix) {
  const start = toPath(prefix);
  return () => {
    let number = 0;
    const candidate = () => start + String(number).padStart(6, '0');
    while (find('lstat', candidate())) number++;
    files.makeDirectory('mkdtemp', candidate());
    return candidate();
  };
}

function remove(path, recursive) {
  if (files.describe('lstat', path).kind !== 'directory') return files.removeFile('unlink', path);
  if (!recursive) {
    const error = new Error(`Path is a directory: rm returned EISDIR (is a directory) ${path}`);
    throw Object.assign(error, { code: 'ERR_FS_EISDIR', errno: 21, syscall: 'rm', path });
  }
  for (const name of files.list('scandir', path)) remove(join(path, name), true);
  files.removeDirectory('rmdir', path);
}

function rm(file, options) {
  const path = toPath(file);
  return () => ignoring(options?.force ? ['ENOENT'] : [], () => remove(path, options?.recursive));
}

function rmdir(file, options) {
  const path = toPath(file);
  const isRecursive = () => options?.recursive && find('lstat', path)?.kind === 'directory';
  return () => (isRecursive() ? remove(path, true) : files.removeDirectory('rmdir', path));
}

function access(file, mode) {
  const path = toPath(file);
  return () => {
    const { kind } = files.describe('access', path);
    if (mode & constants.W_OK && kind === 'file') files.append('access', path, '');
  };
}

function copyFile(source, destination, mode) {
  const [from, to] = [toPath(source), toPath(destination)];
  return () => {
    if (mode & constants.COPYFILE_EXCL && find('lstat', to)) files.failAsTaken('copyfile', from, to);
    files.copyFile('copyfile', from, to);
  };
}

const plain = (systemCall, action, pathCount = 1) => (...given) => {
  const paths = Array.from({ length: pathCount }, (_, index) => toPath(given[index]));
  return () => action(systemCall, ...paths);
};

/** Each call, with the number of trips that it makes to the thread pool. */
exports.operations = {
  access: [access, 1],
  appendFile: [writer('a', files.append), 3],
  copyFile: [copyFile, 1],
  lstat: [describer('lstat'), 1],
  mkdir: [mkdir, 1],
  mkdtemp: [mkdtemp, 1],
  readdir: [readdir, 1],
  readFile: [readFile, 4],
  realpath: [plain('lstat', files.realPath), 1],
  rename: [plain('rename', files.rename, 2), 1],
  rm: [rm, 2],
  rmdir: [rmdir, 1],
  stat: [describer('stat'), 1],
  unlink: [plain('unlink', files.removeFile), 1],
  writeFile: [writer('w', files.write), 3],
};

/** The calls on the pool that may yet create a file. */
let creating = 0;

/** A call that cannot open its file is over after that first trip. */
function failsToOpen({ needs, creates }) {
  try {
    if (needs && (creates || creating === 0)) files.describe('open', needs);
    return false;
  } catch {
    return true;
  }
}

/** Runs `work` on the pool, and gives its error or its result to `callback`. A signal among `given` may abort it. */
exports.submit = (work, steps, given, callback) => {
  const signal = given.at(-1)?.signal;
  const trips = failsToOpen(work) ? 1 : steps;
  if (work.creates) creating++;
  files.submit(trips, () => {
    if (work.creates) creating--;
    let result;
    try {
      if (signal?.aborted) throw new AbortError(signal);
      result = work();
    } catch (error) {
      return callback(error);
    }
    return result === undefined ? callback(null) : callback(null, result);
  });
};

exports.submitForPromise = (work, steps, given = []) =>
  new Promise((resolve, reject) => {
    exports.submit(work, steps, given, (error, result) => (error ? reject(error) : resolve(result)));
  });

Object.assign(exports, { readOptions, find, toBuffer });
