// The patch format of the apply_patch tool, which Codex, Copilot and OpenCode share.
import type { FilePatch } from '../../common/patch.ts';
import { type Edit, editFromPatch, editFromTexts, linesOf, type Workspace } from './edit.ts';

/** The edits of a `*** Begin Patch` text. Files outside the project are left out. */
export const editsFromApplyPatch = (text: string, workspace: Workspace): Edit[] =>
  editsFromPatches(parseApplyPatch(text), workspace);

/** The edits of parsed patches whose paths are as their author typed them. */
export function editsFromPatches(
  patches: readonly FilePatch[],
  { locate, read }: Pick<Workspace, 'locate' | 'read'>,
): Edit[] {
  return patches.flatMap((patch) => {
    const path = patch.path && locate(patch.path);
    if (!path) return [];
    if (patch.deleted) return editFromTexts(path, read(path), undefined);
    const edit = editFromPatch({ ...patch, path, movedFrom: patch.movedFrom && locate(patch.movedFrom) }, read);
    // "Add File" also overwrites.
    return patch.created ? editFromTexts(path, read(path), edit.after()) : edit;
  });
}

/** The paths are as typed. Never fails: the tool itself refuses a malformed patch. */
export function parseApplyPatch(text: string): FilePatch[] {
  const files: FilePatch[] = [];
  let file: FilePatch | undefined;
  for (const line of linesOf(text)) {
    const [, action, path = ''] = /^\*\*\* (Add File|Update File|Delete File|Move to|End Patch):?(.*)/.exec(line) ?? [];
    if (action?.endsWith('File')) {
      file = { path: path.trim(), created: action === 'Add File', deleted: action === 'Delete File', hunks: [[]] };
      files.push(file);
    } else if (action === 'End Patch' || !file) file = undefined;
    else if (action) Object.assign(file, { movedFrom: file.path, path: path.trim() });
    else if (line.startsWith('@@')) file.hunks.push([]);
    else if (' +-'.includes(line.charAt(0))) file.hunks.at(-1)?.push(line || ' ');
  }
  return files.map((patch) => ({ ...patch, hunks: patch.hunks.filter((hunk) => hunk.length > 0) }));
}
