// What an agent is told when its session starts.
import { renderDigest } from '../../recall/agents/digest.ts';
import { newestFirst } from '../../record/sequence.ts';
import type { Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import { beyondLog } from '../beyond.ts';
import { type Answer, fingerprintOf, logWarnings, type Reading, read } from '../reading.ts';
import { filesChangedOnBranch } from './changed-files.ts';

const CACHE_NAME = 'digest-1';

export interface DigestInput {
  /** A bound to keep as well as `digest_max_bytes`. */
  maxBytes?: number;
  /** The task whose next action and facts the digest leads with. */
  task?: string;
}

/** The last digest, with everything that it was made from, and the times between which it holds. */
interface Kept {
  text: string;
  sources: string;
  changedFiles: string;
  from: number;
  until: number;
}

/** The digest, as text for an agent; empty when there is nothing to say. */
export async function sessionDigest(store: Store, { task, ...input }: DigestInput = {}): Promise<Answer<string>> {
  const changedFiles = filesChangedOnBranch(store);
  const { digest_max_bytes: bound, stale_days: staleDays } = await readSettings(store);
  const maxBytes = Math.min(bound || Infinity, input.maxBytes ?? Infinity);
  return read(store, 'known', async (reading) => {
    const { cache, log } = reading.snapshot;
    if (log.files.length === 0) return '';
    const now = store.now();
    const { entries: beyond } = await beyondLog(store, reading.snapshot, 'cached');
    const unheld = beyond.length > 0 ? await unheldIds(store, reading) : [];
    const sources = JSON.stringify([fingerprintOf(reading), unheld, task, staleDays, maxBytes]);
    const kept = cache.readJson<Kept>(CACHE_NAME);
    const isCurrent = kept?.sources === sources && kept.from <= now && now < kept.until;
    if (isCurrent && kept.changedFiles === (await changedFiles).join('\0')) return kept.text;

    const { digestSections } = await import('./digest-sections.ts');
    const { sections, until } = await digestSections(store, reading, { task, staleDays, unheld, changedFiles });
    const text = renderDigest(sections, logWarnings(store, reading.snapshot), maxBytes);
    cache.writeJson(CACHE_NAME, {
      text,
      sources,
      changedFiles: (await changedFiles).join('\0'),
      from: now,
      until,
    } satisfies Kept);
    return text;
  });
}

async function unheldIds(store: Store, reading: Reading): Promise<string[]> {
  const { unheldVerdicts } = await import('../journal/unheld.ts');
  return (await unheldVerdicts(store, reading)).sort(newestFirst).map(({ record }) => record.id);
}
