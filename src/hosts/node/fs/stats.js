// What `stat` and `readdir` tell of a file. Owners, inodes and permissions differ between machines and are left out.
'use strict';

const constants = {
  F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1, COPYFILE_EXCL: 1,
  O_RDONLY: 0, O_WRONLY: 1, O_RDWR: 2, O_CREAT: 0o100, O_EXCL: 0o200, O_TRUNC: 0o1000, O_APPEND: 0o2000,
  S_IFMT: 0o170000, S_IFREG: 0o100000, S_IFDIR: 0o040000, S_IFLNK: 0o120000, S_IFIFO: 0o010000,
};
const MODES = { file: 0o100644, directory: 0o040755, link: 0o120777, other: 0o010644 };

class Entry {
  #kind;

  constructor(kind) {
    this.#kind = kind;
  }

  isFile() { return this.#kind === 'file'; }
  isDirectory() { return this.#kind === 'directory'; }
  isSymbolicLink() { return this.#kind === 'link'; }
  isFIFO() { return this.#kind === 'other'; }
  isSocket() { return false; }
  isBlockDevice() { return false; }
  isCharacterDevice() { return false; }
}

class Stats extends Entry {
  constructor({ kind, size, modified }) {
    super(kind);
    this.mode = MODES[kind];
    this.size = size;
    this.atimeMs = this.mtimeMs = this.ctimeMs = this.birthtimeMs = modified;
  }

  get atime() { return new Date(this.atimeMs); }
  get mtime() { return new Date(this.mtimeMs); }
  get ctime() { return new Date(this.ctimeMs); }
  get birthtime() { return new Date(this.birthtimeMs); }
}

class Dirent extends Entry {
  constructor(name, kind, parentPath) {
    super(kind);
    this.name = name;
    this.parentPath = parentPath;
  }
}

module.exports = { constants, Stats, Dirent };
