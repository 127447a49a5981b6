// One tool call: from a client's arguments to a result that every client can read.
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { countUse } from '../operations/agents/usage.ts';
import { InvalidArgument } from '../operations/input.ts';
import type { Answer } from '../operations/reading.ts';
import { SelvedgeError } from '../record/error.ts';
import { didYouMean } from '../record/suggest.ts';
import { isSystemError } from '../store/files.ts';
import type { Store } from '../store/locate.ts';
import { briefRow } from './brief.ts';
import type { Tool } from './tool.ts';

/** A shorter name is near to anything. */
const MIN_SLIP_LENGTH = 4;

type Arguments = Record<string, unknown>;

/** An argument that the schema refuses is a tool error. Any other expected failure is a result with `error`. */
export async function callTool(tool: Tool, store: Store, given: Arguments, client = ''): Promise<CallToolResult> {
  const input = inputFor(tool, given, client);
  const entity_path = typeof input.entity_path === 'string' ? input.entity_path : undefined;
  // Counted once the answer is on its way.
  const count = (error?: string): unknown =>
    setImmediate(countUse, store, { via: 'mcp', name: tool.name, agent: client, entity_path, error });
  let answer: Answer<object>;
  try {
    answer = await (await tool.load())(store, input);
    count();
  } catch (error) {
    // Not the message, which may quote an argument before its secrets were masked.
    count(error instanceof SelvedgeError ? error.code : 'failed');
    if (error instanceof InvalidArgument) return toolError(`Invalid arguments for ${tool.name}: ${error.message}`);
    if (!(error instanceof SelvedgeError || isSystemError(error))) {
      console.error(error);
      return toolError(`Selvedge failed unexpectedly. Please report this: ${error}`);
    }
    answer = { result: tool.failure?.(error.message) ?? { error: error.message }, warnings: [] };
  }
  return toResult({ ...answer, warnings: [...answer.warnings, ...misspellings(tool, given)] });
}

/** Clients add arguments of their own, and models send null for one that they mean to leave out. */
function inputFor({ schema, writes }: Tool, given: Arguments, client: string): Arguments {
  const input: Arguments = {};
  for (const name of Object.keys(schema.properties)) if (given[name] != null) input[name] = given[name];
  if (writes && 'agent' in schema.properties) input.agent ||= client;
  return input;
}

/** An unknown argument is ignored, but one that looks like a slip would lose its value unnoticed. */
function misspellings({ schema }: Tool, given: Arguments): string[] {
  const known = Object.keys(schema.properties);
  return Object.keys(given).flatMap((name) => {
    const hint = known.includes(name) || name.length < MIN_SLIP_LENGTH ? '' : didYouMean(name, known);
    return hint ? `Ignored the argument ${name.slice(0, 40)}.${hint}` : [];
  });
}

/** Some clients show the model only the text, and others only the structure, so each holds the whole answer. */
function toResult({ result, warnings, ...more }: Answer<object>): CallToolResult {
  const structuredContent = {
    ...(Array.isArray(result) ? { result: result.map(briefRow) } : result),
    ...more,
    ...(warnings.length > 0 && { warnings }),
  };
  return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
}

const toolError = (text: string): CallToolResult => ({ content: [{ type: 'text', text }], isError: true });
