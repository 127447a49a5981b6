// A review as a comment on a pull request.
import type { Review } from '../../review/review.ts';
import { andMore, type Item, outline, type Section } from './outline.ts';

export interface Comment {
  /** The body's first line, by which an earlier comment is found. Each store of a repository has its own. */
  marker: string;
  /** Empty when there is nothing to say. */
  body: string;
}

/** GitHub takes 65,536 characters and GitLab 1,000,000. Bytes are never fewer. */
const MAX_BYTES = 60_000;
const MAX_ITEMS = 32;
const COMMANDS_PER_ITEM = 8;
/** A longer list is folded away. */
const OPEN_ITEMS = 8;

export function toComment(review: Review): Comment {
  const marker = `<!-- selvedge-review${review.folder && ` ${encodeURIComponent(review.folder)}`} -->`;
  const sections = outline({ ...review, unlogged: [] }, code);
  if (sections.length === 0) return { marker, body: '' };
  const heading = `### Selvedge review${review.folder && ` of ${code(encodeURI(review.folder))}`}`;
  for (let limit = MAX_ITEMS; ; limit >>= 1) {
    const body = [`${marker}\n${heading}`, ...sections.flatMap((section) => blocksOf(section, limit))].join('\n\n');
    if (limit === 0 || Buffer.byteLength(body) <= MAX_BYTES) return { marker, body };
  }
}

/**
 * Hosts link mentions, issues and addresses in rendered text, so escaping does not stop them. Code spans are left alone.
 * GitHub's parser gives up on very long fences, so a long run of backticks is cut.
 */
function code(line: string): string {
  const text = line.replace(/`{5,}/g, '````…') || '…';
  const fence = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `\`${text}\``;
}

function blocksOf({ kind, title, count, items, advice }: Section, limit: number): string[] {
  const isGrave = kind === 'lost' || kind === 'defied';
  // What is grave is the last to be cut.
  const shown = items(isGrave ? limit : (limit + 1) >> 1);
  const list = [
    ...shown.flatMap((item) => itemLines(item, COMMANDS_PER_ITEM * limit)),
    ...andMore(count - shown.length).map((text) => `- ${text}: see \`selvedge review --all\``),
  ].join('\n');
  if (isGrave) return [`#### ⚠️ ${title}`, list, advice ?? ''];
  if (kind !== 'nearby' && count <= OPEN_ITEMS) return [`#### ${title}`, list];
  return [`<details><summary>${title} (${count})</summary>`, list, '</details>'];
}

/** No command starts with a backtick, so none can close its fence. */
function itemLines({ head, details, commands = [] }: Item, limit: number): string[] {
  const cut = andMore(commands.length - limit).map((text) => `# ${text}: see selvedge review`);
  const script = commands.length > 0 ? ['```sh', ...commands.slice(0, limit), ...cut, '```'] : [];
  return [
    `- ${head}`,
    ...[...details.map(([name, text]) => `- **${name}:** ${text}`), ...script].map((line) => `  ${line}`),
  ];
}
