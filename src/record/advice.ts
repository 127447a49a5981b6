// Warnings about an event that a later reader will find hard to use. None of them blocks a write.
import { type EventFields, hasCondition, isVerdict } from './record.ts';

const SHORT_REASONING = 20;
const GENERIC =
  /^(user request|as requested|per request|done|updated?|changed?|fix(ed)?|add(ed)?|removed?|n\/?a|none|todo|see (diff|code|pr))\.?$/i;
const NAMES_ALTERNATIVE = /instead|went with|chose|opted|in favou?r of|rather than|picked|alternative/i;
const STRUCTURAL_CHANGES = ['add', 'modify', 'create', 'migrate'];
const STRUCTURAL_ENTITIES = ['table', 'schema', 'dependency', 'config'];

export function adviceFor(event: EventFields): string[] {
  return [...reasoningAdvice(event), pathAdvice(event), conditionAdvice(event)].filter((text) => text !== undefined);
}

function reasoningAdvice(event: EventFields): string[] {
  const reasoning = event.reasoning?.trim() ?? '';
  if (reasoning === '') return ['reasoning is empty. Say why, for a reader who has none of your context.'];
  const advice: string[] = [];
  if (reasoning.length < SHORT_REASONING) advice.push('reasoning is very short. Say what problem this answers.');
  if (GENERIC.test(reasoning)) advice.push('reasoning is generic. Give the reason, not the action.');
  if (event.change_type === 'reject' && !NAMES_ALTERNATIVE.test(reasoning)) {
    advice.push('This rejection names no alternative. Say what you chose instead.');
  }
  return advice;
}

function pathAdvice({ entity_type: type, entity_path: path }: EventFields): string | undefined {
  if (type === 'function' && !path.includes('::')) return 'A function is found by its file: write src/file.ts::name.';
  if (type === 'column' && !path.includes('.')) return 'A column is found by its table: write table.column.';
  if (type === 'file' && !/\/|\.\w+$/.test(path))
    return 'This does not look like a file. Give its path from the project root.';
  return undefined;
}

function conditionAdvice(event: EventFields): string | undefined {
  if (isVerdict(event) && !hasCondition(event)) {
    return 'This verdict never comes up for review. Give expires_when or stale_when if something could change it.';
  }
  const isStructural =
    STRUCTURAL_CHANGES.includes(event.change_type) && STRUCTURAL_ENTITIES.includes(event.entity_type ?? '');
  return isStructural && !event.revisit_after
    ? 'Choices like this one age. Consider revisit_after, such as 90d.'
    : undefined;
}
