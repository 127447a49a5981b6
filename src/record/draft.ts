// The one way in: every event, typed or imported, is made here before it is chained.
import eventSchema from '../../schema/event.json' with { type: 'json' };
import { isEmpty } from '../common/json.ts';
import { formatSize } from '../common/wording.ts';
import type { Settings } from '../generated/config.ts';
import { canonicalPath } from './entity.ts';
import { normalizeExpiry } from './expiry.ts';
import { MAX_DEPTH } from './line.ts';
import type { ChangeType, EntityType, EventFields } from './record.ts';
import { maskSecrets } from './secrets.ts';
import { parseChoice } from './suggest.ts';
import { normalizeRevisit } from './time.ts';

export const CHANGE_TYPES = eventSchema.properties.change_type.enum as ChangeType[];
export const ENTITY_TYPES = eventSchema.properties.entity_type.enum as EntityType[];
/** In the order in which they are written. */
export const EVENT_FIELDS = Object.keys(eventSchema.properties) as (keyof EventFields)[];

/** An event as a caller gives it: the two types are still free text, and any field may be empty. */
export type EventInput = Omit<EventFields, 'change_type' | 'entity_type'> & {
  change_type: string;
  entity_type?: string;
};

export type WriteRules = Required<Pick<Settings, 'diff_bytes' | 'reasoning_bytes' | 'redaction_patterns'>>;

export interface Drafted {
  event: EventFields;
  /** What was cut or masked. */
  warnings: string[];
}

/** The bound on text fields that have no setting. */
const FIELD_BYTES = 8192;
/** Masking looks this far past a bound, so that a cut never leaves the first half of a secret. */
const MASK_MARGIN = 20_000;
/** Links and times are compared, not read. */
const VERBATIM = new Set(['change_type', 'entity_type', 'timestamp', 'id', 'supersedes', 'closes', 'saw']);

/** Checks and normalizes an event, masks secrets, applies the size bounds, and orders the fields for writing. */
export function draftEvent(input: EventInput, rules: WriteRules): Drafted {
  const fields: Partial<Record<keyof EventFields, unknown>> = {
    change_type: parseChangeType(input.change_type),
    entity_path: canonicalPath(input.entity_path),
    entity_type: ENTITY_TYPES.find((type) => type === input.entity_type?.trim().toLowerCase()) ?? 'other',
    expires_when: input.expires_when?.trim() && normalizeExpiry(input.expires_when),
    revisit_after: input.revisit_after?.trim() && normalizeRevisit(input.revisit_after),
  };
  const kinds = new Set<string>();
  const cuts: string[] = [];
  const clean = (text: string, field: string): string => {
    const bound =
      field === 'diff'
        ? rules.diff_bytes
        : field === 'reasoning' || field === 'metadata'
          ? rules.reasoning_bytes
          : FIELD_BYTES;
    const head = bound === 0 ? text : text.slice(0, bound + MASK_MARGIN);
    const masked = maskSecrets(head.toWellFormed(), rules.redaction_patterns);
    for (const kind of masked.kinds) kinds.add(kind);
    const cut = truncate(masked.text + text.slice(head.length), bound, masked.text.length);
    if (cut !== undefined) cuts.push(`${field} was over ${bound} bytes and was truncated.`);
    return cut ?? masked.text;
  };
  const event: Record<string, unknown> = {};
  for (const field of EVENT_FIELDS) {
    const value = field in fields ? fields[field] : input[field];
    if (!isEmpty(value)) event[field] = VERBATIM.has(field) ? value : mapText(value, (text) => clean(text, field));
  }
  const secrets =
    kinds.size === 0 ? [] : [`Masked what looks like a secret (${[...kinds].join(', ')}). Rotate it if it is real.`];
  return { event: event as unknown as EventFields, warnings: [...cuts.sort(), ...secrets] };
}

export const parseChangeType = (text: string): ChangeType => parseChoice('change_type', text, CHANGE_TYPES);

function mapText(value: unknown, change: (text: string) => string, depth = 0): unknown {
  if (typeof value === 'string') return change(value);
  // Past the limit the value is left as it is, and writing it is refused.
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return value;
  if (Array.isArray(value)) return value.map((item) => mapText(item, change, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [change(key), mapText(item, change, depth + 1)]),
  );
}

const TRUNCATED = /…\[truncated [\d.]+[KM]?B\]$/;
export const isTruncated = (text = ''): boolean => TRUNCATED.test(text.slice(-32));

/** The text cut at a whole character, within its first `safeLength` code units; undefined when it fits. */
function truncate(text: string, bound: number, safeLength: number): string | undefined {
  if (bound === 0 || text.length * 3 <= bound) return undefined;
  // Text that was cut before, and is now being imported, is not cut again for its marker.
  const size = Buffer.byteLength(isTruncated(text) ? text.slice(0, text.lastIndexOf('…')) : text);
  if (size <= bound && safeLength === text.length) return undefined;
  const { read, written } = new TextEncoder().encodeInto(text.slice(0, safeLength), new Uint8Array(bound));
  return `${text.slice(0, read)}…[truncated ${formatSize(size - written)}]`;
}
