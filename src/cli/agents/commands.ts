import type { CommandTable } from '../command.ts';

export const AGENT_COMMANDS: CommandTable = {};
