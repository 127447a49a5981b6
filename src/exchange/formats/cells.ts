// A spreadsheet runs a cell that starts like a formula, and shows as text one that starts with an apostrophe.

/** Apostrophes that are already there count too, so that taking one off always gives the text back. */
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

export const guarded = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

export const unguarded = (cell: string): string => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
