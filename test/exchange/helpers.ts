import { exportHistory, importFile } from '../../src/index.ts';
import { project } from '../helpers/store.ts';

/** A project, with short ways to move history in and out of it. */
export function exchange(repo) {
  const base = project(repo);
  const { store } = base;
  const importing = async (path, options) => {
    const { result, warnings } = await importFile(store, { path, ...options });
    return { ...result, warnings };
  };
  return {
    ...base,
    importing,
    /** Writes a file (a list as JSON) and imports it. */
    load(name, content, options) {
      base.repo.write({ [name]: Array.isArray(content) ? JSON.stringify(content) : content });
      return importing(name, options);
    },
    exported: async (input) => (await exportHistory(store, input)).result.parts.join(''),
    records: () => base.repo.logLines().map((line) => JSON.parse(line)),
  };
}

export const brief = (records) => records.map(({ change_type, entity_path }) => `${change_type} ${entity_path}`);

/** An event on users.sso, on a day of January 2026. */
export const on = (day, change_type, fields = {}) => ({
  id: `event-${day}`,
  timestamp: `2026-01-${String(day).padStart(2, '0')}T00:00:00.000001Z`,
  entity_path: 'users.sso',
  change_type,
  ...fields,
});

export const asWindowsSavesIt = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`;
