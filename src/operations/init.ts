import type { Store } from '../store/locate.ts';
import { createStore } from '../store/write.ts';
import type { Answer } from './reading.ts';

export interface Initialized {
  dir: string;
  /** False if the log was there already. */
  created: boolean;
}

/** Creates what is missing of a store, and changes nothing that is there. */
export async function init(store: Store, _options: { hosted?: boolean } = {}): Promise<Answer<Initialized>> {
  return { result: { dir: store.dir, created: createStore(store) }, warnings: [] };
}
