// JSON from outside, whose shape is not known yet.

export type JsonObject = Record<string, unknown>;

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Missing, or a text, list or object with nothing in it. */
export const isEmpty = (value: unknown): boolean =>
  value == null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);

/** The fields as they are written: those that are missing, false or empty are left out. */
export function withoutEmpty<T extends object>(fields: T): T {
  const isFilled = (value: unknown): boolean =>
    typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value) || value === 0;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isFilled(value))) as T;
}
