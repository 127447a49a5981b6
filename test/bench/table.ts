/** The results as the table in docs/speed.md: a column for each corpus and size, goals first, and misses in bold. */
export function toTable(results) {
  const columnOf = ({ size, corpus }) => `${size.toLocaleString('en')} ${corpus}`;
  const columns = [...new Set(results.map(columnOf))];
  const figure = (value, unit) =>
    `${unit === 'MB' || value >= 100 ? Math.round(value) : value.toPrecision(value < 1 ? 2 : 3)} ${unit}`;
  const namesOf = (rows) => rows.map(({ name }) => name).sort((a, b) => a.localeCompare(b, 'en'));
  const names = new Set([...namesOf(results.filter(({ goal }) => goal)), ...namesOf(results)]);
  const lines = [...names].map((name) => {
    const rows = results.filter((row) => row.name === name);
    const goals = new Set(rows.flatMap(({ goal, unit }) => (goal ? figure(goal, unit) : [])));
    const cells = columns.map((column) => {
      const { ratio, unit, goal } = rows.find((row) => columnOf(row) === column) ?? {};
      if (ratio === undefined) return '';
      const text = figure(ratio, unit) + (goal && goals.size > 1 ? ` of ${figure(goal, unit)}` : '');
      return goal && ratio > goal ? `**${text}**` : text;
    });
    return [name, goals.size === 1 ? [...goals][0] : '', ...cells];
  });
  const header = ['What', 'Goal', ...columns];
  return [header, header.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}
