// Dates as people and spreadsheets write them, respelled as ISO 8601. What could mean two days is left as it is.

export type DayOrder = 'day first' | 'month first';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const DATE =
  /^(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]{1,2}(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]{1,2}(\d{1,4})/i;
const TIME = /^,? (\d\d?)((?::\d\d){1,2}(?:\.\d+)?)\s?([ap]m)?\s?(?:utc|gmt)?([+-][\d:]+|z)?$/i;

/** The order that a column of dates shows, as 31/01/2027 does. */
export function dayOrderOf(texts: readonly string[]): DayOrder | undefined {
  const orders = new Set<DayOrder>();
  for (const text of texts) {
    const [, first, second] = /^\s*(\d\d?)[-/](\d\d?)[-/]\d{4}/.exec(text) ?? [];
    if (Number(first) > 12) orders.add('day first');
    if (Number(second) > 12) orders.add('month first');
  }
  return orders.size === 1 ? [...orders][0] : undefined;
}

export function toIsoDate(typed: string, order = dayOrderOf([typed])): string {
  const text = typed.trim();
  const [date = '', a = '', b = '', c = ''] = DATE.exec(text) ?? [];
  const isDayFirst = /^\D/.test(b) || /^\d+\.\d/.test(date) || order === 'day first' || a === b;
  const isMonthFirst = /^\D/.test(a) || (!isDayFirst && order === 'month first');
  const [year = '', month = '', day = ''] = /^\d{4}$/.test(a)
    ? [a, b, c]
    : isMonthFirst
      ? [c, a, b]
      : isDayFirst
        ? [c, b, a]
        : [];
  if (year.length !== 4) return text;
  const monthNumber = Number(month) || MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1;
  const rest = text.slice(date.length).replace(TIME, (_, hour, minutes, half, zone = '') => {
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
    return ` ${twoDigits(hours)}${minutes}${zone}`;
  });
  return `${year}-${twoDigits(monthNumber)}-${twoDigits(day)}${rest}`;
}

const twoDigits = (number: number | string): string => String(number).padStart(2, '0');
