// The story that `selvedge demo` plays: half a year in a shop's checkout service. .selvedge-example/ holds its log.

export interface Scene {
  date: string;
  says: string;
  /** Command lines of selvedge or git, in order. */
  runs: [program: 'selvedge' | 'git', ...args: string[]][];
}

type Run = Scene['runs'][number];

const log = (agent: string, path: string, type: string, why: string, ...flags: string[]): Run => [
  'selvedge',
  'log',
  path,
  type,
  '-r',
  why,
  ...flags,
  '--agent',
  agent,
];

const commit = (subject: string): Run => ['git', 'commit', '-am', subject];

export const STORY: Scene[] = [
  {
    date: '2026-02-09',
    says: 'An agent builds saved cards. It records what it ruled out, and what would change that.',
    runs: [
      log(
        'claude-code',
        'users.card_pan',
        'reject',
        'Storing raw card numbers in our users table puts us in PCI scope. Chose Stripe tokens instead.',
        '--expires-when',
        'entity:deps/stripe:changes',
      ),
      log('claude-code', 'users.stripe_token', 'add', 'Saved cards need a reference that is safe to keep.'),
      commit('Save cards as Stripe tokens'),
    ],
  },
  {
    date: '2026-03-02',
    says: 'On a branch, another agent tries a cache.',
    runs: [
      ['git', 'switch', '-c', 'faster-cart'],
      log('codex', 'src/prices.ts', 'modify', 'Cache prices in memory for an hour: the cart page took 900 ms.'),
    ],
  },
  {
    date: '2026-03-05',
    says: 'It goes wrong, and the agent says why.',
    runs: [
      log(
        'codex',
        'src/prices.ts',
        'revert',
        'Each instance kept its own copy, so customers paid old prices during a sale.',
        '--stale-when',
        'price updates are broadcast to every instance',
      ),
      commit('Take the price cache out again'),
    ],
  },
  {
    date: '2026-03-09',
    says: 'Main has moved on too. Both sides appended to one log, and the merge keeps both.',
    runs: [
      ['git', 'switch', 'main'],
      log('claude-code', 'deps/stripe', 'modify', 'Upgraded for network tokens, which outlive a reissued card.'),
      commit('Upgrade Stripe'),
      ['git', 'merge', '--no-edit', 'faster-cart'],
    ],
  },
  {
    date: '2026-06-15',
    says: 'Months later a new session has an idea. It asks first, in its own words.',
    runs: [['selvedge', 'prior-attempts', '-d', 'keep card numbers in our own table']],
  },
  {
    date: '2026-07-20',
    says: 'Circumstances change. Selvedge points out which verdicts deserve another look, and lifts none of them.',
    runs: [
      log('codex', 'src/events.ts', 'add', 'Price updates are now broadcast to every instance.'),
      ['selvedge', 'stale'],
    ],
  },
  {
    date: '2026-07-21',
    says: 'The cache gets a second chance, with the reason on record.',
    runs: [
      ['selvedge', 'supersede', 'src/prices.ts', '-r', 'Every instance can now drop a price the moment it changes.'],
      commit('Allow a price cache again'),
      ['selvedge', 'prior-attempts', 'src/prices.ts'],
    ],
  },
  {
    date: '2026-07-22',
    says: 'Every line is hashed and names the lines before it, so an edit or a loss would show.',
    runs: [['selvedge', 'verify']],
  },
];
