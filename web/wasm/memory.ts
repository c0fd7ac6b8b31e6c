// Files and streams in memory, on top of those of the WASI shim.
import {
  Directory,
  type Fd,
  File,
  OpenDirectory,
  OpenFile,
  PreopenDirectory,
  wasi,
} from "@bjorn3/browser_wasi_shim";
import { folderWithAllRights } from "./program.ts";

export type Contents = string | Uint8Array;

function bytesOf(contents: Contents): Uint8Array {
  return typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
}

export function inputOf(contents: Contents): Fd {
  return new OpenFile(new File(bytesOf(contents)));
}

/** The shim copies a whole file at each write that lengthens it. This one doubles its room. */
class GrowingFile extends OpenFile {
  override fd_write(data: Uint8Array): { ret: number; nwritten: number } {
    const old = this.file.data;
    const length = Number(this.file_pos) + data.length;
    if (length > old.buffer.byteLength) {
      this.file.data = new Uint8Array(2 * length).subarray(0, length);
      this.file.data.set(old);
    } else if (length > old.length) {
      this.file.data = new Uint8Array(old.buffer, 0, length);
    }
    return super.fd_write(data);
  }
}

export class Output extends GrowingFile {
  constructor(private readonly listener?: (bytes: Uint8Array) => void) {
    super(new File([]));
  }

  /** The program writes each line at once only to what looks like a terminal. */
  override fd_fdstat_get(): { ret: number; fdstat: wasi.Fdstat } {
    const type = this.listener ? wasi.FILETYPE_CHARACTER_DEVICE : wasi.FILETYPE_REGULAR_FILE;
    return { ret: 0, fdstat: new wasi.Fdstat(type, 0) };
  }

  override fd_write(data: Uint8Array): { ret: number; nwritten: number } {
    if (data.length > 0) this.listener?.(data.slice());
    return super.fd_write(data);
  }

  text(): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.file.data);
  }
}

function* filesUnder(folder: Directory, prefix: string): Generator<[string, Uint8Array]> {
  for (const [name, entry] of folder.contents) {
    if (entry instanceof Directory) yield* filesUnder(entry, `${prefix}${name}/`);
    if (entry instanceof File) yield [prefix + name, entry.data];
  }
}

export class MemoryFolder extends PreopenDirectory {
  private readonly given = new Map<string, Uint8Array>();

  constructor(files: Record<string, Contents>) {
    super(".", new Map());
    for (const [path, contents] of Object.entries(files)) {
      for (const slash of path.matchAll(/\//g))
        this.path_create_directory(path.slice(0, slash.index));
      this.given.set(path, bytesOf(contents));
      this.path_link(path, new File(this.given.get(path) ?? []), false);
    }
  }

  override fd_fdstat_get = folderWithAllRights;

  override path_open(...request: Parameters<Fd["path_open"]>): ReturnType<Fd["path_open"]> {
    const { ret, fd_obj: opened } = super.path_open(...request);
    if (opened instanceof OpenDirectory)
      opened.fd_read = () => ({ ret: wasi.ERRNO_ISDIR, data: new Uint8Array() });
    if (!(opened instanceof OpenFile)) return { ret, fd_obj: opened };
    const growing = new GrowingFile(opened.file);
    growing.file_pos = opened.file_pos;
    return { ret, fd_obj: growing };
  }

  resolve(path: string): string | undefined {
    return this.path_lookup(path, 0).inode_obj ? `./${path}` : undefined;
  }

  changedFiles(): Record<string, Uint8Array> {
    const isChanged = ([path, now]: [string, Uint8Array]) => {
      const before = this.given.get(path);
      return before?.length !== now.length || before.some((byte, index) => byte !== now[index]);
    };
    const changed = [...filesUnder(this.dir, "")].filter(isChanged);
    return Object.fromEntries(changed.map(([path, bytes]) => [path, bytes.slice()]));
  }
}
