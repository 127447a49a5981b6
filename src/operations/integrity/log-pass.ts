// Reading the whole log from its own bytes. Checks trust no index.
import { type ChainReport, type CheckedLine, checkChain } from '../../chain/check.ts';
import { SelvedgeError } from '../../record/error.ts';
import { parseLine } from '../../record/line.ts';
import type { LogRecord } from '../../record/record.ts';
import type { Store } from '../../store/locate.ts';
import { LogFiles, Outdated } from '../../store/log-files.ts';

const MAX_ATTEMPTS = 5;

/** Runs `work` on the log's files, again if they change under it. */
export async function withLog<T>(store: Store, work: (log: LogFiles) => T | Promise<T>): Promise<T> {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const log = new LogFiles(store.dir);
    try {
      return await work(log);
    } catch (error) {
      if (!(error instanceof Outdated)) throw error;
    } finally {
      log.close();
    }
  }
  throw new SelvedgeError('busy', `The log in ${store.dir} keeps changing while it is checked. Try again in a moment.`);
}

export function checkLog(
  store: Store,
  log: LogFiles,
  visit?: (record: LogRecord, line: CheckedLine) => void,
): ChainReport {
  const lines = log.lines((done, total) => store.onProgress('Verifying', done, total));
  return checkChain(lines, (position) => log.lineAt(position), visit);
}

export function* recordsOf(log: LogFiles): Generator<LogRecord> {
  for (const { text } of log.lines()) {
    const record = parseLine(text);
    if (typeof record !== 'string') yield record;
  }
}
