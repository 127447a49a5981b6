// History that a project already has, which setup offers to bring into the log.
import type { Store } from '../store/locate.ts';

export interface ImportOffer {
  what: string;
  /** Imports it, and says what came of that. */
  run(): Promise<string>;
}

export async function importOffers(_store: Store): Promise<ImportOffer[]> {
  return [];
}
