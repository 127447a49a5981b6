import type { CommandTable } from '../command.ts';

export const BROWSE_COMMANDS: CommandTable = {};
