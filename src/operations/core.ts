export { type Indexed, rebuildIndex } from './rebuild-index.ts';
export { type SearchInput, type SearchRow, search } from './search.ts';
export { type Shown, type ShownRecord, show } from './show.ts';
export { type Status, status } from './status.ts';
export { type Superseded, type SupersedeInput, supersede } from './supersede.ts';
