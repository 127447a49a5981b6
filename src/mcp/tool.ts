// What a tool is. Its input and description come from schema/tools/, and its code is loaded when it is first called.
import type { Answer } from '../operations/reading.ts';
import type { Store } from '../store/locate.ts';

/**
 * Answers one call. `input` holds only the arguments that the schema names, as yet unchecked. A list is sent as
 * `{ result }` and an object as it is, with the rest of the answer beside either.
 */
// biome-ignore lint/suspicious/noExplicitAny: each operation checks its own input
export type Handler = (store: Store, input: any) => Promise<Answer<object>>;

export interface Tool {
  name: string;
  /** For people, in a client's list of tools. */
  title: string;
  schema: { description: string; properties: Record<string, object>; required?: string[] };
  /** Whether it appends to the log. Then `agent`, if the schema has it, defaults to the client's name. */
  writes?: true;
  load(): Promise<Handler>;
  /** The result that carries an expected failure. Default: `{ error }`. */
  failure?(error: string): object;
}
