// What a commit message says about reverting: whether it does, what it undoes, and why.

export interface RevertMessage {
  /** Hashes as the message spells them, perhaps shortened. They may name nothing, as after a rebase. */
  commits: string[];
  /** The subjects that it quotes, as in `Revert "…"`. */
  subjects: string[];
  /** The pull request that it undoes: never its own. */
  pullRequest?: number;
  /** Whether it says that only a part is undone. */
  partial: boolean;
  /** Its own words, without git's sentence and trailers. Empty when it gives no reason. */
  reason: string;
}

const HASH = String.raw`\b[0-9a-f]{7,64}\b`;
const HASHES = String.raw`${HASH}(?:(?:,|,?\s+and)?\s+(?:commit\s+)?${HASH})*`;
/** A merge's sentence goes on to name its mainline parent, which is not undone. */
const SENTENCE = new RegExp(
  `^[ *-]{0,4}(?:(?:This (?:commit |also |partially ){0,2})?reverts|Also reverts?) (?:commits? )?(${HASHES})` +
    String.raw`(?:, reversing\s+changes made to ${HASH})?(?: \(.*, \d{4}-\d\d-\d\d\))?(\.| *$)?`,
  'gim',
);
const LEADING_HASHES = new RegExp(`^(?:commits? |of |changes (?:from|in) )?${HASHES}`, 'i');
const LIST = new RegExp(
  String.raw`^This (?:commit )?reverts (?:the following |these )?commits:\s*\n((?:[ \t*-]*${HASH}.*\n?)+)`,
  'gim',
);
/** What GitHub and GitLab put in the description of the pull request that their button opens. */
const HOST_SENTENCE = /^(?:Reverts [\w./-]*#|This reverts (?:merge|pull) request [!#])(\d+)\.?/im;
/** The verb opens the subject, or follows its scopes: `unix: revert …`, `[ui] Revert …`. */
const VERB =
  /^(?:\[[^\]]{1,40}\]:? *|(?!feat\b|revert\b)[\w@/.,()!-][\w@/.,()! -]{0,30}: *){0,3}?(partial(?:ly)? )?(?:revert(?:s|ed|ing)?|reapply(?= "))(?:\([^)]*\))?(?::\s*|\s+|$)(.*)/i;
/** "Revert button is hidden" is about a feature of that name. */
const FEATURE = /^(?:button|command|action|dialog|menu|option|link|icon|endpoint|feature|is|was|should|does|fails)\b/i;
const TRAILER =
  /^(?:[a-z]+(?:-[a-z]+)*-(?:by|id|on|to|url|revision|position|queue)|refs?|fix(?:es)?|closes|resolves|see|see-also|cc|pr|bug|link|differential revision):(?:\s|$)/i;

/** Reads a whole commit message. Undefined when it does not say that it reverts anything. */
export function readRevert(message: string): RevertMessage | undefined {
  if (!/revert|reapply/i.test(message)) return undefined;
  const { subject, body } = splitMessage(message);
  const [, partly, object] = VERB.exec(subject) ?? [];
  const quoted = object === undefined ? undefined : /^["“](.+)["”]/.exec(object)?.[1];
  const named = [
    ...[...body.matchAll(SENTENCE)].flatMap(([, hashes = '']) => hashesIn(hashes)),
    ...[...body.matchAll(LIST)].flatMap(([, list = '']) => list.split('\n').flatMap((line) => hashesIn(line)[0] ?? [])),
  ];
  const hostNumber = HOST_SENTENCE.exec(body)?.[1];
  if (named.length === 0 && !hostNumber && (object === undefined || FEATURE.test(object))) return undefined;

  const ownWords = quoted === undefined ? withoutPullRequest(object ?? '') : '';
  // In "revert 1a2b3c4, replaced by 5d6e7f8" and "revert to 5d6e7f8", the other commit is kept.
  const commits = [...new Set([...named, ...hashesIn(LEADING_HASHES.exec(ownWords)?.[0] ?? '')])];
  const number = hostNumber ?? (quoted ? /\(#(\d+)\)$/ : /(?:^|\s)#(\d+)\b/).exec(quoted ?? ownWords)?.[1];
  const remark = quoted
    ? withoutPullRequest(object?.slice(quoted.length + 2) ?? '').replace(/^[\s,:.-]+/, '')
    : subject;
  const rest = body
    .replace(LIST, '')
    // A sentence that goes on is the start of the reason.
    .replace(SENTENCE, (sentence, _, end) => (end === undefined ? sentence : ''))
    .replace(HOST_SENTENCE, '')
    // The subjects that a squash lists, one of which may be wrapped.
    .replace(/^[ *-]{0,4}Revert "(?:.*[^"\n]\n[ \t]+\S.*"|.*)$/gm, '');
  return {
    commits,
    subjects: quoted ? [quoted] : ownWords ? [ownWords] : [],
    ...(number && { pullRequest: Number(number) }),
    partial: Boolean(partly) || /\b(?:part|partial|partially) revert/i.test(body),
    reason: tidy(`${remark}\n\n${rest.trim()}`),
  };
}

/** A message's first line, and the rest without its trailers. */
export function splitMessage(message: string): { subject: string; body: string } {
  const [subject = '', ...lines] = message.trim().split(/\r?\n/);
  const kept = lines.filter(
    (line) => !TRAILER.test(line) && !/^(?:\(cherry picked from commit \w+\)|-{5,})$/.test(line),
  );
  return { subject: subject.trim(), body: tidy(kept.join('\n')) };
}

/** A subject without the `(#123)` that a host adds when it squashes. */
export const withoutPullRequest = (subject: string): string => subject.replace(/\(#\d+\)$/, '').trim();

/** A word such as "defaced" is no hash. */
const hashesIn = (text: string): string[] =>
  (text.toLowerCase().match(new RegExp(HASH, 'g')) ?? []).filter((hash) => /\d/.test(hash) || hash.length >= 40);

const tidy = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
