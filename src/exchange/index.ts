export { exportDrift, writeExport } from './export-file.ts';
export { type Exported, type ExportFormat, type ExportInput, exportHistory } from './exporting.ts';
export { findPythonDatabase } from './find-python.ts';
export { type GitImportOptions, importFromGit } from './from-git/index.ts';
export { type ImportedFile, type ImportFileInput, importFile } from './import-file.ts';
export { type Imported, type ImportItem, type ImportOptions, importItems, type Skipped } from './importing.ts';
export type { PythonChain } from './sources/python-chain.ts';
