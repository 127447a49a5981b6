// Most lines are events just as Selvedge wrote them. Their RFC 8785 form is their own members in another order, which
// is several times cheaper to get by cutting up the text than by serializing the record again.
import eventSchema from '../../schema/event.json' with { type: 'json' };

/** Only spellings that are already canonical: no `\u`, no `\/`, no space, no fraction. */
const STRING = String.raw`"[^"\\]*(?:\\["\\bfnrt][^"\\]*)*"`;
const STRINGS = String.raw`\[(?:${STRING}(?:,${STRING})*)?\]`;
const INTEGER = '[1-9][0-9]{0,14}';
/** The pattern's stack grows with the line. */
const MAX_LENGTH = 128 * 1024;

const EVENT_MEMBERS = Object.entries(eventSchema.properties)
  .filter(([, { type }]) => type !== 'object')
  .map(([name, { type }]) => ({ name, pattern: `("${name}":${type === 'array' ? STRINGS : STRING},)?` }));
const MEMBERS = [
  ...EVENT_MEMBERS,
  { name: 'v', pattern: `("v":${INTEGER}),` },
  { name: 'seq', pattern: `("seq":${INTEGER},)` },
  { name: 'prev', pattern: `("prev":${STRINGS},)` },
];
const LINE = new RegExp(String.raw`^\{${MEMBERS.map(({ pattern }) => pattern).join('')}"hash":${STRING}\}$`);

/** The pattern's groups, by their members' names. `v` is the last, so it alone is captured without a comma. */
const SORTED_GROUPS = MEMBERS.map(({ name }) => name)
  .toSorted()
  .map((name) => 1 + MEMBERS.findIndex((member) => member.name === name));

/** What is hashed for a line of valid JSON, if it is a plain event; such a line has only one meaning. */
export function plainEventForm(text: string): string | undefined {
  const match = text.length <= MAX_LENGTH && LINE.exec(text);
  if (!match) return undefined;
  let form = '{';
  for (const group of SORTED_GROUPS) form += match[group] ?? '';
  return `${form}}`;
}
