// Annotated tags. Making one, and checking its signature, need the git program.
import { SelvedgeError } from '../record/error.ts';
import type { Store } from '../store/locate.ts';
import type { Git } from './git.ts';
import { runGit, tryGit } from './run.ts';

export interface Tag {
  id: string;
  /** Without the signature. Empty for a lightweight tag. */
  message: string;
  isSigned: boolean;
}

const SIGNATURE = /^-----BEGIN (?:PGP SIGNATURE|PGP MESSAGE|SSH SIGNATURE|SIGNED MESSAGE)-----$/m;

/** Tags HEAD. Refuses a name that is taken. */
export async function createTag(store: Store, name: string, message: string, sign: boolean): Promise<void> {
  if (name.startsWith('-') || (await tryGit(store, ['check-ref-format', `refs/tags/${name}`])).status !== 0) {
    throw new SelvedgeError(
      'bad_input',
      `${JSON.stringify(name)} cannot name a tag. Use a name such as decisions-2027-01.`,
    );
  }
  await runGit(store, ['tag', sign ? '--sign' : '--annotate', '--file=-', name], { input: message });
}

export async function readTag(git: Git, name: string): Promise<Tag | undefined> {
  const ref = (await git.refs('refs/tags')).find((tag) => tag.name === name || tag.name === `refs/tags/${name}`);
  for await (const bytes of git.readObjects(ref ? [ref.id] : [])) {
    const text = bytes?.toString() ?? '';
    const [message = '', signature] = text.startsWith('object ')
      ? text.slice(text.indexOf('\n\n')).split(SIGNATURE)
      : [];
    return ref && { id: ref.id, message, isSigned: signature !== undefined };
  }
  return undefined;
}

/** Whether git accepts a tag's signature, and what it said of the signer. */
export async function checkSignature(store: Store, tag: Tag): Promise<{ isGood: boolean; said: string }> {
  const { status, stderr } = await tryGit(store, ['verify-tag', tag.id]);
  const lines = stderr.trim().split('\n');
  return { isGood: status === 0, said: (status === 0 && lines.find((line) => /good/i.test(line))) || lines.join(' ') };
}
