import type { CommandTable } from '../command.ts';

export const CLAIM_COMMANDS: CommandTable = {};
