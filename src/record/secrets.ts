// The log gets pushed, so what looks like a credential is masked before it is written.
import { withTimeLimit } from '../common/time-limit.ts';
import { SelvedgeError } from './error.ts';

interface Shape {
  kind: string;
  /** A first group, if there is one, is context to keep; the rest of the match is the secret. */
  pattern: RegExp;
  isSecret?(value: string): boolean;
}

const NAME = String.raw`(?:api[_-]?key|secret(?:[_-]?key)?|password|passwd|token|access[_-]?key)["']?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}`;

const SHAPES: Shape[] = [
  {
    kind: 'private-key-block',
    pattern:
      /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:[^-]|-(?!----)){0,16384}?-----END [A-Z ]{1,50}-----|-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:\s|\\n){0,40}[A-Za-z0-9+/=]{16,})*/g,
  },
  { kind: 'aws-access-key-id', pattern: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g },
  { kind: 'github-token', pattern: /\b(?:gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{36,})/g },
  { kind: 'slack-token', pattern: /\bxox[abposr]-[A-Za-z0-9-]{10,}/g },
  { kind: 'stripe-secret-key', pattern: /\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/g },
  {
    kind: 'openai-api-key',
    pattern: /(?<![\w-])sk-[\w-]{32,}/g,
    isSecret: (value) => !/^[a-z]+(-[a-z]+){3,}$/.test(value),
  },
  { kind: 'google-api-key', pattern: /\bAIza[\w-]{35}/g },
  { kind: 'json-web-token', pattern: /(?<![\w-])eyJ[\w-]{7,}\.[\w-]{10,}\.[\w-]{10,}/g },
  { kind: 'bearer-token', pattern: /(\bbearer[ \t]{1,8})[\w.~+/-]{20,}=*/gi, isSecret: isLiteral },
  {
    kind: 'connection-string-password',
    pattern: /(:\/\/[^\s:/@]{0,128}:)[^\s/]{1,256}(?=@[\w[])/g,
    isSecret: (value) => !isPlaceholder(value),
  },
  {
    kind: 'secret-assignment',
    pattern: new RegExp(`(${NAME}["'\`])[^\\s"'\`]{16,}`, 'gi'),
    isSecret: (value) => !isPlaceholder(value) && !/^https?:\/\/|^[A-Z]+(_[A-Z]+)+$/.test(value),
  },
  {
    kind: 'secret-assignment',
    pattern: new RegExp(`(${NAME})[\\w+/=.~!@#%^&*$-]{15,}[\\w+/=!@#%^&*$([<]`, 'gi'),
    isSecret: isLiteral,
  },
];

/** Most text has none of these, and one test is far cheaper than all the shapes. Each shape must imply it. */
const HINT =
  /-----BEGIN|A[KS]IA|gh[pousr]_|github_pat|xox|k_(?:live|test)|\bsk-|AIza|eyJ|bearer|:\/\/|(?:key|secret|password|passwd|token)["']?[ \t]{0,8}[:=]/i;

const isPlaceholder = (value: string): boolean => /^(\$[{(]|\$[A-Z_]+$|[{<]|%[s(]|\[masked |\*+$)/.test(value);

/** Unquoted text is code, not a value, when it is called or indexed, or reads as words joined into a name. */
function isLiteral(value: string): boolean {
  if (isPlaceholder(value) || /[([<]$/.test(value)) return false;
  if (!/^[&*@$]?[A-Za-z_][\w.]*!?$/.test(value)) return true;
  const words = value.match(/[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+/g) ?? [];
  const numbers = words.filter((word) => /\d/.test(word));
  const stray = words.filter((word) => /^[A-Za-z]$/.test(word) || word.length > 15);
  return words.length - numbers.length < 2 || numbers.join('').length > 3 || numbers.length > 1 || stray.length > 1;
}

export interface Masked {
  text: string;
  kinds: string[];
}

/** Replaces each secret with `[masked KIND]`. `patterns` are the project's own, from its settings. */
export function maskSecrets(text: string, patterns: readonly string[] = []): Masked {
  const masked = applyShapes({ text, kinds: [] }, HINT.test(text) ? SHAPES : []);
  return patterns.length === 0 ? masked : applyCustom(masked, patterns);
}

function applyShapes(masked: Masked, shapes: readonly Shape[]): Masked {
  for (const { kind, pattern, isSecret } of shapes) {
    masked.text = masked.text.replace(pattern, (match: string, group: unknown) => {
      const context = typeof group === 'string' && !kind.startsWith('custom:') ? group : '';
      if (match === '' || isSecret?.(match.slice(context.length)) === false) return match;
      if (!masked.kinds.includes(kind)) masked.kinds.push(kind);
      return `${context}[masked ${kind}]`;
    });
  }
  return masked;
}

const PATTERN_TIME_LIMIT_MS = 1000;

/** The patterns come with a cloned repository, so they run under a time limit. */
function applyCustom(masked: Masked, patterns: readonly string[]): Masked {
  const toShape = (source: string, at: number): Shape => ({
    kind: `custom:${at + 1}`,
    pattern: new RegExp(source, 'g'),
  });

  try {
    return withTimeLimit(PATTERN_TIME_LIMIT_MS, () => applyShapes(masked, patterns.map(toShape)));
  } catch (cause) {
    const reason = cause instanceof SyntaxError ? cause.message : `one took over ${PATTERN_TIME_LIMIT_MS} ms`;
    throw new SelvedgeError('bad_input', `Cannot apply redaction_patterns: ${reason}. Fix it in config.toml.`, {
      cause,
    });
  }
}
