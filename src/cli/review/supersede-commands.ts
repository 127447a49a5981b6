// The commands that lift the verdicts of a clash. People paste them into a shell.
import { commitOfRevert } from '../../recall/verdicts/new-links.ts';
import { shortId } from '../../record/record.ts';
import type { Clash } from '../../review/clashes.ts';
import { plain } from '../output.ts';
import { PATH_WIDTH } from '../record/event-lines.ts';
import { shellWord } from '../style.ts';

/** One for a whole revert commit, unless that would lift the verdicts of another clash and make its commands fail. */
export function supersedeCommands(hits: Clash['hits'], defied: readonly Clash[]): string[] {
  const [{ verdict: first }] = hits;
  const commit = commitOfRevert(first);
  const isOfCommit = ({ verdict }: Clash['hits'][number]): boolean => commitOfRevert(verdict) === commit;
  const isWhole = commit !== '' && hits.length > 1 && hits.every(isOfCommit);
  if (isWhole && defied.filter((clash) => clash.hits.some(isOfCommit)).length === 1)
    return [command(first.entity_path, commit)];
  return hits.map(({ verdict: { entity_path, id } }) =>
    command(entity_path, /^[\da-f]{8}-/.test(id) ? shortId(id) : id),
  );
}

function command(path: string, id: string): string {
  const options = `--supersedes ${word(id, 'ID')} -r "what has changed"`;
  const words = path.startsWith('-') ? [options, '--', word(path, 'PATH')] : [word(path, 'PATH'), options];
  return `selvedge supersede ${words.join(' ')}`;
}

/** What cannot be shown exactly is left to be filled in. */
const word = (text: string, placeholder: string): string =>
  text.length <= PATH_WIDTH && !/[\n\t]/.test(text) && plain(text) === text ? shellWord(text) : placeholder;
