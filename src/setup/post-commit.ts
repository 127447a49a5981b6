// Python Selvedge's post-commit hook stamped events with their commit. Here that is read from history instead.
import { LeftAlone, type Rewrite, withoutParagraph } from './edit.ts';

const MARKER = /^# Selvedge post-commit hook/m;
const SHEBANG = '#!/bin/sh\n';

export const withoutPostCommitBlock: Rewrite = (text) => {
  const marker = text.search(MARKER);
  if (marker < 0) return text;
  // The block ends with the command that calls backfill-commit, and the lines that continue it.
  const call = /^[^#\n]*selvedge backfill-commit(?:.*\\\n)*.*\n?/m.exec(text.slice(marker));
  if (!call) throw new LeftAlone("Python Selvedge's block in it was edited. Delete that block by hand.");
  // Appended to another script, the block repeated the shebang.
  const repeatsShebang = marker > SHEBANG.length && text.slice(0, marker).endsWith(SHEBANG);
  const rest = withoutParagraph(
    text,
    marker - (repeatsShebang ? SHEBANG.length : 0),
    marker + call.index + call[0].length,
  );
  return rest.trim() === SHEBANG.trim() ? '' : rest;
};
