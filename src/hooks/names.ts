export const HOOK_NAMES = ['sessionstart', 'userprompt', 'pretooluse', 'posttooluse', 'stop', 'precompact'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

/** Set to 1, it makes every hook a dry run. `doctor` runs the configured commands this way. */
export const DRY_RUN_VARIABLE = 'SELVEDGE_HOOK_DRY_RUN';
