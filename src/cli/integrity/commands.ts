import type { CommandTable } from '../command.ts';

export const INTEGRITY_COMMANDS: CommandTable = {};
