// Hosted mode: which file a write goes to. Each commit gets a file of its own, so that no two branches touch one.
import { join } from 'node:path';
import type { HeadState } from '../../git/head.ts';
import { toTimestamp } from '../../record/time.ts';
import { uniqueName } from '../../store/files.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import { INCOMING_NAME, lookAt, type Store } from '../../store/locate.ts';
import { signatureOf } from '../../store/log-files.ts';

const CACHE_NAME = 'incoming';

interface OpenFile {
  head: string;
  name: string;
}

/** The file that was started since HEAD last moved, or the name for a new one. Names sort by time. */
export function incomingFile(store: Store, { log, cache }: Snapshot, { commit }: HeadState): string {
  // HEAD may have moved and come back, leaving the file in a commit that was pushed. The reflog tells.
  const reflogs = ['logs/HEAD', 'reftable/tables.list'].map((name) =>
    lookAt(join(store.worktree?.gitDir ?? store.dir, name)),
  );
  const head = [commit, ...reflogs.map((stats) => stats && signatureOf(stats))].join(' ');
  const open = cache.readJson<OpenFile>(CACHE_NAME);
  if (open?.head === head && log.files.some(({ name }) => name === open.name)) return open.name;
  const name = `${INCOMING_NAME}/${toTimestamp(store.now()).replace(/[-:.]/g, '')}-${uniqueName()}.jsonl`;
  cache.writeJson(CACHE_NAME, { head, name } satisfies OpenFile);
  return name;
}
