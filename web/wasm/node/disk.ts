// The machine's files as WASI descriptors. They rest on node:fs, which is the same on every system.
// Node's own WASI is experimental, and has no way to say what `C:/` or the folder above means.
import * as fs from "node:fs";
import { isatty } from "node:tty";
import { Fd, File, type Inode, WASIProcExit, wasi } from "@bjorn3/browser_wasi_shim";
import { folderWithAllRights } from "../program.ts";

const STATUS_OF_SIGPIPE = 141;
const FOLLOWS_LINKS = 1;
const LOCK_WAIT_MILLISECONDS = 10000;

function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
}

/** Adds WASI's error number to what `work` gives, or to `otherwise` if it fails. */
function attempt<T extends object>(work: () => T, otherwise: T): T & { ret: number } {
  for (;;) {
    try {
      return { ...work(), ret: 0 };
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (!code || !syscall) throw error;
      // A closed pipe ends `ite` as it ends `cat`, without a word.
      if (code === "EPIPE") throw new WASIProcExit(STATUS_OF_SIGPIPE);
      // That is how Windows tells of the end of a pipe.
      if (code === "EOF") return { ...otherwise, ret: 0 };
      const number = (wasi as Record<string, unknown>)[`ERRNO_${code.slice(1)}`];
      if (code !== "EAGAIN") return { ...otherwise, ret: Number(number ?? wasi.ERRNO_IO) };
      // Whoever shares the stream has made it non-blocking.
      pause();
    }
  }
}

function errorOf(work: () => unknown): number {
  return attempt(() => ({ result: work() }), { result: undefined }).ret;
}

function filestatOf(find: () => fs.BigIntStats): { ret: number; filestat: wasi.Filestat | null } {
  const convert = (stats: fs.BigIntStats) => {
    let type: number = wasi.FILETYPE_CHARACTER_DEVICE;
    if (stats.isFile()) type = wasi.FILETYPE_REGULAR_FILE;
    if (stats.isDirectory()) type = wasi.FILETYPE_DIRECTORY;
    if (stats.isSymbolicLink()) type = wasi.FILETYPE_SYMBOLIC_LINK;
    return Object.assign(new wasi.Filestat(stats.ino, type, stats.size), { dev: stats.dev });
  };
  return attempt<{ filestat: wasi.Filestat | null }>(() => ({ filestat: convert(find()) }), {
    filestat: null,
  });
}

/** It is read or written from start to end, as Node cannot seek. */
export class DiskFile extends Fd {
  constructor(
    protected readonly descriptor: number,
    private readonly flags = 0,
  ) {
    super();
  }

  override fd_fdstat_get(): ReturnType<Fd["fd_fdstat_get"]> {
    const type = isatty(this.descriptor) ? wasi.FILETYPE_CHARACTER_DEVICE : wasi.FILETYPE_UNKNOWN;
    return { ret: 0, fdstat: new wasi.Fdstat(type, this.flags) };
  }

  override fd_filestat_get(): ReturnType<Fd["fd_filestat_get"]> {
    return filestatOf(() => fs.fstatSync(this.descriptor, { bigint: true }));
  }

  override fd_read(size: number): ReturnType<Fd["fd_read"]> {
    const room = new Uint8Array(size);
    const read = () => ({ data: room.subarray(0, size && fs.readSync(this.descriptor, room)) });
    return attempt(read, { data: new Uint8Array() });
  }

  override fd_write(data: Uint8Array): ReturnType<Fd["fd_write"]> {
    return attempt(() => ({ nwritten: fs.writeSync(this.descriptor, data) }), { nwritten: 0 });
  }

  override fd_sync(): number {
    return errorOf(() => fs.fsyncSync(this.descriptor));
  }

  override fd_close(): number {
    return errorOf(() => fs.closeSync(this.descriptor));
  }
}

class Listing extends Fd {
  constructor(private readonly names: string[]) {
    super();
  }

  override fd_readdir_single(index: bigint): ReturnType<Fd["fd_readdir_single"]> {
    const name = this.names[Number(index)];
    const dirent = name ? new wasi.Dirent(index + 1n, 1n, name, wasi.FILETYPE_UNKNOWN) : null;
    return { ret: 0, dirent };
  }
}

/** The shim renames a file by unlinking it and linking it again. This is the file in between. */
class Moving extends File {
  constructor(readonly path: string) {
    super([]);
  }
}

/** WASI has no modes. So it falls to us to spare a read-only file, and to keep a private one so. */
function replace(source: string, target: string): void {
  const old = fs.statSync(target, { throwIfNoEntry: false });
  if (old) {
    fs.accessSync(target, fs.constants.W_OK);
    errorOf(() => fs.chmodSync(source, old.mode));
  }
  fs.renameSync(source, target);
}

function openFlags(how: number, rights: bigint, flags: number): number {
  const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND } = fs.constants;
  const reads = rights & BigInt(wasi.RIGHTS_FD_READ);
  const writes = rights & BigInt(wasi.RIGHTS_FD_WRITE);
  return (
    (writes ? (reads ? O_RDWR : O_WRONLY) : O_RDONLY) |
    (how & wasi.OFLAGS_CREAT ? O_CREAT : 0) |
    (how & wasi.OFLAGS_EXCL ? O_EXCL : 0) |
    (how & wasi.OFLAGS_TRUNC ? O_TRUNC : 0) |
    (flags & wasi.FDFLAGS_APPEND ? O_APPEND : 0)
  );
}

/** The folder that is asked for every path, be it relative or not. */
export class Disk extends Fd {
  /** `onDraft` hears of what must go when the command ends: a lock, or an unfinished result. */
  constructor(private readonly onDraft: (path: string) => void) {
    super();
  }

  override fd_fdstat_get = folderWithAllRights;

  override fd_prestat_get(): ReturnType<Fd["fd_prestat_get"]> {
    return { ret: 0, prestat: wasi.Prestat.dir(".") };
  }

  override path_open(
    ...[, path, how, rights, , flags]: Parameters<Fd["path_open"]>
  ): ReturnType<Fd["path_open"]> {
    const open = () => {
      if (how & wasi.OFLAGS_DIRECTORY) return new Listing(fs.readdirSync(path));
      const file = new DiskFile(fs.openSync(path, openFlags(how, rights, flags)), flags);
      if (how & wasi.OFLAGS_EXCL && /(^|\/)\.ite-\w+$/.test(path)) this.onDraft(path);
      return file;
    };
    return attempt<{ fd_obj: Fd | null }>(() => ({ fd_obj: open() }), { fd_obj: null });
  }

  override path_filestat_get(flags: number, path: string): ReturnType<Fd["path_filestat_get"]> {
    const stat = flags & FOLLOWS_LINKS ? fs.statSync : fs.lstatSync;
    return filestatOf(() => stat(path, { bigint: true }));
  }

  override path_readlink(path: string): ReturnType<Fd["path_readlink"]> {
    return attempt<{ data: string | null }>(() => ({ data: fs.readlinkSync(path) }), {
      data: null,
    });
  }

  override path_create_directory(path: string): number {
    return errorOf(() => fs.mkdirSync(path));
  }

  lock(path: string, waits: boolean): number {
    const deadline = Date.now() + (waits ? LOCK_WAIT_MILLISECONDS : 0);
    for (; ; pause()) {
      const error = this.path_create_directory(path);
      if (error === 0) this.onDraft(path);
      if (error !== wasi.ERRNO_EXIST || Date.now() >= deadline) return error;
    }
  }

  override path_unlink_file(path: string): number {
    return errorOf(() => fs.unlinkSync(path));
  }

  override path_unlink(path: string): ReturnType<Fd["path_unlink"]> {
    return { ret: 0, inode_obj: new Moving(path) };
  }

  override path_link(path: string, file: Inode): number {
    if (!(file instanceof Moving)) return wasi.ERRNO_NOTSUP;
    return file.path === path ? 0 : errorOf(() => replace(file.path, path));
  }
}
