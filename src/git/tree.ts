import type { TreeEntry } from './git.ts';

const TYPES: Record<string, TreeEntry['type']> = { '040000': 'folder', '120000': 'link', '160000': 'submodule' };

/** What an entry of a git tree is, by its mode. */
export const entryType = (mode: string): TreeEntry['type'] => TYPES[mode] ?? 'file';
