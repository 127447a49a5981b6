import type { Status } from '../../operations/integrity/checks.ts';
import { color } from '../style.ts';

const COLORS = { PASS: color.green, WARN: color.yellow, FAIL: color.red, INFO: color.dim };

export const statusMark = (status: Status): string => COLORS[status](status);
