// The files as a shell command leaves them: its writes, laid over the workspace. Paths come in as they were typed.
import { basename, isAbsolute, join } from 'node:path';
import type { FilePatch } from '../../common/patch.ts';
import { MAX_PATH_LENGTH } from '../../record/entity.ts';
import { editsFromPatches } from '../edits/apply-patch.ts';
import { type Edit, editFromTexts, type Workspace } from '../edits/edit.ts';

/** `cat a a > a`, repeated, would otherwise double without end. */
export const MAX_TEXT = 8 * 1024 * 1024;

export class ShellFiles {
  /** Relative to the workspace's, or absolute. Undefined after a `cd` that cannot be followed. */
  cwd: string | undefined = '.';
  private readonly workspace: Workspace;
  /** Texts by root-relative path; undefined for a deleted file. */
  private readonly written = new Map<string, string | undefined>();
  private readonly origins = new Map<string, string>();
  private readonly variables = new Map<string, string>();
  /** Files written outside the project: a patch is often put in /tmp first. */
  private readonly elsewhere = new Map<string, string | undefined>();

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  edits(): Edit[] {
    return [...this.written].map(([path, text]) => {
      const movedFrom = this.origins.get(path);
      const edit = editFromTexts(path, this.workspace.read(movedFrom ?? path), text);
      return movedFrom ? { ...edit, movedFrom } : edit;
    });
  }

  /** Remembers the words that are `NAME=value`, for paths that use them. */
  assign(words: readonly string[]): void {
    for (const word of words) {
      const [, name, value] = /^(\w+)=(.{1,500})$/.exec(word) ?? [];
      if (name && value) this.variables.set(name, value);
    }
  }

  move(source: string, target: string): void {
    const [from, to, text] = [this.locate(source), this.locate(target), this.read(source)];
    const isRename = from && to && this.read(target) === undefined && this.workspace.read(from) !== undefined;
    if (isRename) this.origins.set(to, from);
    this.write(source, undefined);
    this.write(target, text ?? '');
  }

  apply(patches: FilePatch[]): void {
    const here = { locate: (path: string) => this.locate(path), read: (path: string) => this.present(path) };
    for (const { path, deleted, movedFrom, after } of editsFromPatches(patches, here)) {
      this.written.set(path, deleted ? undefined : after());
      if (movedFrom) this.written.set(movedFrom, undefined);
      if (movedFrom) this.origins.set(path, movedFrom);
    }
  }

  output(typed: string, text: string, appends: boolean): void {
    const present = appends ? (this.read(typed) ?? '') : '';
    this.write(typed, present === '' || text === '' || present.endsWith('\n') ? present + text : `${present}\n${text}`);
  }

  write(typed: string, text: string | undefined): void {
    const path = this.locate(typed);
    (path === undefined ? this.elsewhere : this.written).set(path ?? typed, text?.slice(0, MAX_TEXT));
  }

  read(typed: string): string | undefined {
    const path = this.locate(typed);
    return path === undefined ? this.elsewhere.get(typed) : this.present(path);
  }

  private present(path: string): string | undefined {
    return this.written.has(path) ? this.written.get(path) : this.workspace.read(path);
  }

  list(folder: string): string[] | undefined {
    const path = this.resolve(folder);
    return path === undefined ? undefined : this.workspace.list(path);
  }

  /** Expands one `*` in a file's name. */
  expand(paths: string[]): string[] {
    return paths.flatMap((path) => {
      const name = basename(path);
      const [head = '', tail] = name.split('*');
      if (tail === undefined) return path;
      const folder = path.slice(0, -name.length);
      const names = this.list(folder) ?? [];
      return names.flatMap((found) => (found.startsWith(head) && found.endsWith(tail) ? folder + found : []));
    });
  }

  locate(typed: string): string | undefined {
    const path = typed === '' ? undefined : this.resolve(typed);
    return path && this.workspace.locate(path);
  }

  /** Undefined for a path that depends on an unknown variable, on the home folder or on the folder before. */
  resolve(typed: string): string | undefined {
    const path = typed.replace(/\$\{?(\w+)\}?/g, (whole, name) => this.variables.get(name) ?? whole);
    if (/^[~$`]|^-$/.test(path) || path.length + (this.cwd?.length ?? 0) > MAX_PATH_LENGTH) return undefined;
    return isAbsolute(path) ? path : this.cwd && join(this.cwd, path);
  }
}
