/** A reader parses a whole tombstone or amend to learn about one id, and a line has a limit, so each names few. */
const IDS_PER_RECORD = 250;

export const inChunks = <T>(items: readonly T[]): T[][] =>
  Array.from({ length: Math.ceil(items.length / IDS_PER_RECORD) }, (_, at) =>
    items.slice(at * IDS_PER_RECORD, (at + 1) * IDS_PER_RECORD),
  );
