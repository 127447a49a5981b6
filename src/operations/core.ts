export { type SearchInput, search } from './search.ts';
