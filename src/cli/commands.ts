// Every command, in the order of the overview.
import { AGENT_COMMANDS } from './agents/commands.ts';
import { BROWSE_COMMANDS } from './browse/commands.ts';
import { CLAIM_COMMANDS } from './claims/commands.ts';
import type { CommandTable } from './command.ts';
import { EXCHANGE_COMMANDS } from './exchange/commands.ts';
import { INTEGRITY_COMMANDS } from './integrity/commands.ts';
import { MAINTENANCE_COMMANDS } from './maintenance/commands.ts';
import {
  INDEX_COMMANDS,
  LOOKUP_COMMANDS,
  RECORD_COMMANDS,
  SERVER_COMMANDS,
  START_COMMANDS,
} from './record/commands.ts';
import { REVIEW_COMMANDS } from './review/commands.ts';
import { SETUP_COMMANDS } from './setup/commands.ts';

export const COMMAND_GROUPS: Record<string, CommandTable> = {
  'Get started': { ...START_COMMANDS, ...SETUP_COMMANDS },
  'Record and recall': RECORD_COMMANDS,
  'Look around': { ...LOOKUP_COMMANDS, ...BROWSE_COMMANDS },
  'Resume a task': CLAIM_COMMANDS,
  'Review a change': REVIEW_COMMANDS,
  'Move history in and out': EXCHANGE_COMMANDS,
  'Check the record': INTEGRITY_COMMANDS,
  'Maintain the log': { ...MAINTENANCE_COMMANDS, ...INDEX_COMMANDS },
  'For agent clients': { ...SERVER_COMMANDS, ...AGENT_COMMANDS },
};

export const COMMANDS: CommandTable = Object.assign(Object.create(null), ...Object.values(COMMAND_GROUPS));
