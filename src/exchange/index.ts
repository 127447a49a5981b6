export { type Imported, type ImportItem, type ImportOptions, importItems, type Skipped } from './importing.ts';
