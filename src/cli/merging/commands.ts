import type { CommandTable } from '../command.ts';

export const MERGING_COMMANDS: CommandTable = {};
