import { timeOf } from '../../record/record.ts';
import { type JournalEntry, openJournal, parseEntry } from '../../store/journal.ts';
import type { Store } from '../../store/locate.ts';
import { eachLine, Outdated } from '../../store/log-files.ts';

/** What this clone has written since the tail was made. */
export class JournalTail {
  private readonly store: Store;
  private readonly began: number;
  private signature = '';
  /** Reading resumes here, for the line may have been torn. If it is no longer there, the journal was rewritten. */
  private last = { position: 0, text: '' };

  constructor(store: Store) {
    this.store = store;
    this.began = store.now();
  }

  /** It may give an entry again. */
  next(): JournalEntry[] {
    const journal = openJournal(this.store);
    if (!journal || journal.signature === this.signature) return [];
    try {
      let { last } = this;
      const isIntact = last.position < journal.size && journal.lineAt(last.position) === last.text;
      const entries: JournalEntry[] = [];
      for (const block of journal.blocks(isIntact ? last.position : 0)) {
        eachLine(block, (text, position) => {
          const entry = parseEntry(text);
          if (entry && timeOf(entry.record) > this.began) entries.push(entry);
          last = { position, text };
        });
      }
      this.last = last;
      this.signature = journal.signature;
      return entries;
    } catch (error) {
      if (error instanceof Outdated) return [];
      throw error;
    } finally {
      journal.close();
    }
  }
}
