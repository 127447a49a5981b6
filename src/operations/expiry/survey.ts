// Finding a project's lockfiles, manifests and installed packages, by file names alone.
import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { lockfileKind } from '../../recall/expiry/packages.ts';
import { ifPossible } from '../../store/files.ts';

/** Deep enough for `services/api/requirements/base.txt`. A workspace that lies deeper is in its root's lockfile. */
const MAX_DEPTH = 3;
const MAX_FOLDERS = 1000;
/** What is in these is not the project's own, or is not what it runs on. */
const FOREIGN =
  /^(?:\..*|node_modules|vendor|third[-_]party|target|dist|build|docs?|examples?|samples?|(?:__)?(?:tests?|fixtures?|pycache)(?:__)?|testdata)$/;

/** Paths relative to the project, with forward slashes. Those of folders are empty or end in one. */
export interface Survey {
  lockfiles: string[];
  /** Folders with a package.json. */
  manifests: string[];
  /** Folders with a node_modules. */
  installs: string[];
  virtualEnvironments: string[];
}

/** Links are not followed, and another repository inside this one is not entered. */
export function surveyProject(root: string): Survey {
  const survey: Survey = { lockfiles: [], manifests: [], installs: [], virtualEnvironments: [] };
  const folders = [{ folder: '', depth: 0 }];
  for (const { folder, depth } of folders) {
    const items = itemsIn(join(root, folder));
    const has = (name: string): boolean => items.some((item) => item.name === name);
    if (has('pyvenv.cfg')) survey.virtualEnvironments.push(folder);
    if (depth > 0 && (has('pyvenv.cfg') || has('.git'))) continue;
    if (has('package.json')) survey.manifests.push(folder);
    if (has('node_modules')) survey.installs.push(folder);
    for (const item of items) {
      const path = folder + item.name;
      if (item.isFile() && lockfileKind(path)) survey.lockfiles.push(path);
      const isOwn = item.isDirectory() && (!FOREIGN.test(item.name) || /^\.v?env/.test(item.name));
      if (isOwn && depth < MAX_DEPTH && folders.length < MAX_FOLDERS)
        folders.push({ folder: `${path}/`, depth: depth + 1 });
    }
  }
  return survey;
}

export const itemsIn = (folder: string): Dirent[] =>
  ifPossible(() => readdirSync(folder, { withFileTypes: true })) ?? [];
