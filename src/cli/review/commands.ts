import type { CommandTable } from '../command.ts';

export const REVIEW_COMMANDS: CommandTable = {};
