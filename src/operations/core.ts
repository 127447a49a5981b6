export { type Indexed, rebuildIndex } from './rebuild-index.ts';
export { type SearchInput, search } from './search.ts';
export { type Shown, type ShownRecord, show } from './show.ts';
export { type Superseded, type SupersedeInput, supersede } from './supersede.ts';
