// Anchors: a state of the log, kept where whoever can rewrite the log cannot.
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { type Anchor, anchorOf, checkAnchor, graphOf } from '../../chain/anchor.ts';
import { filter, first } from '../../common/collections.ts';
import { counted } from '../../common/wording.ts';
import { validate } from '../../generated/anchor.check.js';
import { openGit, requireGit } from '../../git/git.ts';
import { readHead } from '../../git/head.ts';
import { changesSince } from '../../git/history/uncommitted.ts';
import { checkSignature, createTag, readTag } from '../../git/tags.ts';
import { SelvedgeError } from '../../record/error.ts';
import { toTimestamp } from '../../record/time.ts';
import { refuseLink, replaceFile } from '../../store/files.ts';
import { lookAt, type Store } from '../../store/locate.ts';
import type { LogFiles } from '../../store/log-files.ts';
import type { Answer } from '../reading.ts';
import { type Check, chainIntact, historyIntact, logReadable, type Problem, toCheck } from './checks.ts';
import { gatherEvidence } from './evidence.ts';
import { recordsOf, withLog } from './log-pass.ts';

export type { Anchor };

export interface AnchorOptions {
  /** A file to write. Only an older anchor is ever replaced. */
  output?: string | undefined;
  /** Tag HEAD with the anchor, under this name; `true` makes one up from the log's state. */
  tag?: string | boolean | undefined;
  /** Sign the tag with the key that git is set up with. Implies `tag`. */
  sign?: boolean | undefined;
}

export interface Anchored extends Anchor {
  file?: string;
  tag?: string;
}

const MAX_ANCHOR_BYTES = 8 * 1024 * 1024;

/** Takes the log's heads and count, and keeps them where asked. Refuses a log that does not verify. */
export async function anchor(
  store: Store,
  { output, tag, sign = false }: AnchorOptions = {},
): Promise<Answer<Anchored>> {
  const file = output === undefined ? undefined : resolve(store.cwd, output);
  if (file) refuseOverwrite(file);
  const { result, warnings } = await withLog(store, (log) => takeAnchor(store, log));
  const text = `${JSON.stringify(result, null, 2)}\n`;
  const name = typeof tag === 'string' ? tag : tag || sign ? defaultName(result) : undefined;
  if (name !== undefined) {
    await requireGit(store);
    await createTag(store, name, text, sign);
  }
  if (file) replaceFile(file, text, { durable: true });
  return { result: { ...result, ...(file && { file }), ...(name && { tag: name }) }, warnings };
}

async function takeAnchor(store: Store, log: LogFiles): Promise<Answer<Anchor>> {
  const evidence = await gatherEvidence(store, log, {});
  const failed = [logReadable, chainIntact, historyIntact]
    .map((check) => check(evidence))
    .find(({ status }) => status === 'FAIL');
  if (failed) throw new SelvedgeError('bad_input', `Only a log that verifies can be anchored. ${failed.detail}`);
  const git = await openGit(store);
  const sinceHead = git && (await changesSince(store, git, log, (await readHead(store)).commit));
  const isAhead = sinceHead && first(filter(log.lines(), (line) => !sinceHead.held(line)));
  return {
    result: anchorOf(graphOf(recordsOf(log)), toTimestamp(store.now())),
    warnings: isAhead
      ? ['The anchor covers uncommitted records. Commit them, or other clones will fail against it.']
      : [],
  };
}

const defaultName = ({ count, heads }: Anchor): string =>
  ['selvedge-anchor', count, heads[0]?.slice(0, 8) ?? 'empty'].join('-');

function refuseOverwrite(file: string): void {
  refuseLink(file);
  if (!lookAt(dirname(file), statSync)?.isDirectory())
    throw new SelvedgeError('bad_input', `There is no folder ${dirname(file)}. Create it, or name another file.`);
  if (lookAt(file) && lookAt(file)?.size !== 0 && !readAnchorFile(file))
    throw new SelvedgeError('bad_input', `${file} exists and is not an anchor. Name another file.`);
}

function readAnchorFile(file: string): Anchor | undefined {
  const stats = lookAt(file, statSync);
  if (!stats?.isFile() || stats.size > MAX_ANCHOR_BYTES) return undefined;
  const bytes = readFileSync(file);
  // `selvedge anchor > FILE` in Windows PowerShell writes UTF-16.
  return parseAnchor(new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes));
}

function parseAnchor(text: string): Anchor | undefined {
  try {
    const value = JSON.parse(text.trim());
    return validate(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Finds the anchor that a name stands for, and returns the checks of a log against it. */
export async function anchorCheck(store: Store, name: string): Promise<(log: LogFiles) => Check[]> {
  const file = resolve(store.cwd, name);
  const git = await openGit(store);
  // The tag comes first: a commit can add a file of any name, and must not stand in for a signed tag that way.
  const tag = git && (await readTag(git, name));
  if (!tag && !lookAt(file)) {
    throw new SelvedgeError(
      'not_found',
      `No file or tag is named ${JSON.stringify(name)}. Check the name, or run: git fetch --tags`,
    );
  }
  const found = tag ? parseAnchor(tag.message) : readAnchorFile(file);
  if (!found)
    throw new SelvedgeError('bad_input', `${name} holds no anchor. Name a file or tag that selvedge anchor made.`);
  const signature = tag ? [signatureCheck(tag.isSigned ? await checkSignature(store, tag) : undefined)] : [];
  return (log) => [logAgainst(found, log), ...signature];
}

function logAgainst(anchor: Anchor, log: LogFiles): Check {
  const { missing, covered, removedSince, unanchored } = checkAnchor(graphOf(recordsOf(log)), anchor);
  const next = 'If this branch should hold the anchored records, find what changed with: selvedge verify --deep';
  const rewritten = (why: string): Problem => ({
    code: 'rewritten',
    status: 'FAIL',
    message: `The anchored history was rewritten: ${why}`,
    next,
  });
  const problems = missing.map((hash) => ({ ...rewritten(`no record has the hash ${hash}`), hash }));
  const later = `${counted(unanchored, 'record')} unanchored`;
  const others: Problem[] = [];
  if (missing.length === 0 && covered !== anchor.count)
    others.push(rewritten(`it has ${counted(covered, 'record')}, not ${anchor.count}`));
  if (removedSince > 0) {
    const message = `Tombstones written after the anchor stand for ${counted(removedSince, 'record')} that it covers; ${later}`;
    others.push({
      code: 'removed_since',
      status: 'WARN',
      message,
      next: 'Check that the prune or redaction was meant.',
    });
  }
  const passed = `The anchor holds: ${counted(covered, 'record')} unchanged, ${later}.`;
  return { ...toCheck('anchor', 'must_fail', [...problems, ...others], passed), unanchored };
}

function signatureCheck(signature: { isGood: boolean; said: string } | undefined): Check {
  const check = (problems: Problem[], passed = ''): Check => toCheck('anchor_signature', 'must_fail', problems, passed);
  if (!signature) return { ...check([], 'The tag is not signed.'), status: 'INFO' };
  if (signature.isGood) return check([], signature.said);
  const message = `git does not accept the tag's signature (${signature.said})`;
  return check([
    { code: 'bad_signature', status: 'FAIL', message, next: "Give git the signer's key, or distrust the tag." },
  ]);
}
