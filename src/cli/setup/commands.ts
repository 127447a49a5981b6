import type { CommandTable } from '../command.ts';

export const SETUP_COMMANDS: CommandTable = {};
