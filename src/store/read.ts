// Opening the log for a read. Reads take no lock: one that the log changes under starts again.
import { SelvedgeError } from '../record/error.ts';
import { waitForCheckout } from './checkout.ts';
import { Cache, unpackWords } from './index/cache.ts';
import { MANIFEST_NAME, type Manifest } from './index/manifest.ts';
import { type IndexContext, Segment } from './index/segment.ts';
import { Snapshot } from './index/snapshot.ts';
import type { Appended } from './index/update.ts';
import type { Store } from './locate.ts';
import { LogFiles, Outdated } from './log-files.ts';

/** How long a read keeps starting again on a log that git keeps replacing. */
const PATIENCE_MS = 60_000;
const MAX_REBUILDS = 10;
const MAX_KEPT_STORES = 4;

/** The latest snapshot of each store, for a process that lives on. It is used only while its signature holds. */
const latest = new Map<string, Snapshot>();

/** Runs `read` on the log as it is now. `read` may run more than once, so it must change nothing. */
export async function withSnapshot<T>(
  store: Store,
  read: (snapshot: Snapshot) => T | Promise<T>,
  justSeen?: LogFiles,
): Promise<T> {
  let rebuilds = 0;
  let deadline = Number.POSITIVE_INFINITY;
  for (let attempt = 1; rebuilds <= MAX_REBUILDS && Date.now() < deadline; attempt++) {
    const log = (attempt === 1 && justSeen) || new LogFiles(store.dir);
    let snapshot: Snapshot | undefined;
    const wasKept = latest.get(store.dir)?.log.signature === log.signature;
    try {
      snapshot = wasKept ? (latest.get(store.dir) as Snapshot) : await openSnapshot(store, log, rebuilds > 0);
      keep(store, snapshot);
      return await read(snapshot);
    } catch (error) {
      if (!(error instanceof Outdated)) throw error;
      latest.delete(store.dir);
      // Another process may have tidied away the files that a kept snapshot names.
      if (error.what === 'index' && !wasKept) rebuilds++;
      deadline = Math.min(deadline, Date.now() + PATIENCE_MS);
      if (attempt > 2) await new Promise((resolve) => setTimeout(resolve, Math.random() * 20));
    } finally {
      log.close();
      snapshot?.close();
    }
  }
  throw new SelvedgeError('busy', `The log in ${store.dir} keeps changing while it is read. Try again in a moment.`);
}

/** Whether a read of the log in this state has nothing to index first. */
export function isIndexed(store: Store, { signature }: LogFiles): boolean {
  const isKept = latest.get(store.dir)?.log.signature === signature;
  return isKept || new Cache(store.dir).readJson<Manifest>(MANIFEST_NAME)?.signature === signature;
}

const contextFor = (store: Store, log: LogFiles): IndexContext => ({
  log,
  cache: new Cache(store.dir),
  onProgress: store.onProgress,
});

async function openSnapshot(store: Store, log: LogFiles, distrust: boolean): Promise<Snapshot> {
  const context = contextFor(store, log);
  const manifest = distrust ? undefined : context.cache.readJson<Manifest>(MANIFEST_NAME);
  if (manifest?.signature !== log.signature) {
    waitForCheckout(store);
    if (new LogFiles(store.dir).signature !== log.signature) throw new Outdated('log');
    return update(context, manifest);
  }
  const { tail } = manifest;
  const segments = manifest.segments.map((info) => new Segment(context, info));
  if (tail) segments.push(new Segment(context, tail, unpackWords(tail.table)));
  return new Snapshot(context, { manifest, segments });
}

async function update(context: IndexContext, old: Manifest | undefined, appended?: Appended): Promise<Snapshot> {
  const { updateIndex } = await import('./index/update.ts');
  try {
    return new Snapshot(context, updateIndex(context, old, appended));
  } finally {
    context.cache.close();
  }
}

function keep(store: Store, snapshot: Snapshot): void {
  if (latest.size >= MAX_KEPT_STORES && !latest.has(store.dir)) latest.clear();
  latest.set(store.dir, snapshot);
}

/** Tells the index of an append. If that fails, the next read finds out for itself. */
export async function noteAppend(store: Store, before: Snapshot, log: LogFiles, appended: Appended): Promise<void> {
  try {
    keep(store, await update(contextFor(store, log), before.manifest, appended));
  } catch (error) {
    if (!(error instanceof Outdated)) throw error;
  } finally {
    log.close();
  }
}

/** Deletes the index and every cache beside it. */
export function discardIndex(store: Store): void {
  latest.delete(store.dir);
  new Cache(store.dir).sweep(() => true, true);
}
