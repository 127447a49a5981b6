// An audit as GitHub Actions' workflow commands, which the host shows beside the diff.
import { posix } from 'node:path';
import type { Audit, AuditKind } from '../../review/audit.ts';
import { plain } from '../output.ts';
import { outline } from './outline.ts';

interface Place {
  file: string;
  line?: number;
  by_revert?: boolean;
}

/** `log` is the log's path in the repository. What fails the audit is an error. */
export function annotations(audit: Audit, log: string): string[] {
  const inRepository = (path: string): string => posix.join(audit.folder, path);
  const places: Record<AuditKind, Place[]> = {
    lost: audit.lost.map(({ by_revert }) => ({ file: log, by_revert })),
    defied: audit.defied.map(({ hits: [{ path, line }], by_revert }) => ({
      file: inRepository(path),
      line,
      by_revert,
    })),
    unlogged: audit.unlogged.map((path) => ({ file: inRepository(path) })),
  };
  return outline(audit, (line) => line).flatMap(({ kind, title, items, advice = '' }) =>
    items().map(({ head, details, commands = [] }, at) => {
      const { file, line, by_revert } = places[kind as AuditKind][at] as Place;
      const fails = !by_revert && audit.failed.includes(kind as AuditKind);
      const level = fails ? 'error' : kind === 'unlogged' ? 'notice' : 'warning';
      const properties = `file=${property(file)}${line ? `,line=${line}` : ''},title=${property(`Selvedge: ${title}`)}`;
      const message = [head, ...details.map((detail) => detail.join(': ')), advice, ...commands].join('\n');
      return `::${level} ${properties}::${data(message)}`;
    }),
  );
}

const data = (text: string): string => plain(text).replace(/[%\n]/g, encodeURIComponent);
const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);
