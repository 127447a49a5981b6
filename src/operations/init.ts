// Creating a store.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SelvedgeError } from '../record/error.ts';
import { createFile, ensureFolder, refuseLink, replaceFile } from '../store/files.ts';
import { INCOMING_NAME, lookAt, type Store } from '../store/locate.ts';
import { CONFIG_NAME, readSettings } from '../store/settings.ts';
import { createStore } from '../store/write.ts';
import { registerDriver } from './merging/register.ts';
import type { Answer } from './reading.ts';

export interface Initialized {
  dir: string;
  /** False if the log was there already. */
  created: boolean;
  hosted: boolean;
}

/** Creates what is missing of a store, and registers the merge driver. `hosted` also turns an existing store to hosted mode. */
export async function init(store: Store, options: { hosted?: boolean } = {}): Promise<Answer<Initialized>> {
  const created = createStore(store);
  await registerDriver(store);
  if (options.hosted) await turnHosted(store);
  const { hosted, problems } = await readSettings(store);
  if (hosted) {
    // With the folder empty, git would take a fold for the folder's rename.
    ensureFolder(join(store.dir, INCOMING_NAME));
    createFile(join(store.dir, INCOMING_NAME, '.keep'), '');
  }
  return { result: { dir: store.dir, created, hosted }, warnings: problems };
}

async function turnHosted(store: Store): Promise<void> {
  const isHostedInFile = async (): Promise<boolean> => (await readSettings({ ...store, env: {} })).hosted;
  if (await isHostedInFile()) return;
  const path = join(store.dir, CONFIG_NAME);
  refuseLink(path);
  const before = lookAt(path) ? readFileSync(path, 'utf8') : '';
  const setting = /^([\ufeff \t]*hosted[ \t]*=[ \t]*)false/m;
  const newline = before.includes('\r\n') ? '\r\n' : '\n';
  replaceFile(
    path,
    setting.test(before) ? before.replace(setting, '$1true') : `hosted = true${newline}${before.trimStart()}`,
  );
  if (await isHostedInFile()) return;
  replaceFile(path, before);
  throw new SelvedgeError(
    'bad_input',
    `Cannot set hosted in ${path}. Make it valid TOML, and put hosted = true at its top.`,
  );
}
