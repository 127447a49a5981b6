import type { CommandTable } from '../command.ts';

export const EXCHANGE_COMMANDS: CommandTable = {};
