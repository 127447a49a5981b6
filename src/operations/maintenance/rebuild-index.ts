import { EVENTS, FUTURE, OTHER_KINDS } from '../../record/keys.ts';
import type { Store } from '../../store/locate.ts';
import { discardIndex } from '../../store/read.ts';
import { type Answer, read } from '../reading.ts';

export interface Indexed {
  /** Lines that hold a record. */
  records: number;
  bytes: number;
}

/** Brings the index up to date, as any read does. */
export function updateIndex(store: Store): Promise<Answer<Indexed>> {
  return read(store, 'branch', ({ snapshot }) => ({
    records: snapshot.count(EVENTS) + snapshot.count(OTHER_KINDS) + snapshot.count(FUTURE),
    bytes: snapshot.log.size,
  }));
}

/** Deletes the index and the caches beside it, and reads the whole log again. */
export function rebuildIndex(store: Store): Promise<Answer<Indexed>> {
  discardIndex(store);
  return updateIndex(store);
}
