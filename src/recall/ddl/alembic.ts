// From an Alembic migration to the changes that its upgrade makes. The Python is parsed and never run.
// Loading the parser takes longer than the gate may, so import this only once the text is known to matter.
import { parser } from '@lezer/python';
import { readDdl } from './read.ts';
import { type SchemaChange, tablePath } from './statements.ts';

type Node = ReturnType<typeof parser.parse>['topNode'];

export interface AlembicMigration {
  /** In the order of the source. */
  changes: SchemaChange[];
  /** Offsets of operations whose table, column or index is known only when they run. */
  unread: number[];
  /** The offset of the first syntax error. What stands around it is still read. */
  errorAt?: number;
  revision?: string;
  /** The revisions that it follows. */
  parents: string[];
  docstring?: string;
}

/** Reads `upgrade()` and the functions that it calls. A fragment with no `upgrade()` is read whole, less `downgrade()`. */
export function readAlembic(source: string): AlembicMigration {
  const tree = parser.parse(source);
  const script = new Script(source, tree.topNode);
  const cursor = tree.cursor();
  while (!cursor.type.isError && cursor.next());
  const upgrades = [...script.functions.keys()].filter((name) => /^(upgrade(_\w+)?|schema_upgrades)$/.test(name));
  for (const name of upgrades) script.enter(name);
  if (upgrades.length === 0) script.walk(tree.topNode);
  const parents = script.values.get('down_revision');
  const opening = childrenOf(tree.topNode)[0];
  return {
    changes: script.changes,
    unread: script.unread,
    errorAt: cursor.type.isError ? cursor.from : undefined,
    revision: script.string(script.values.get('revision')),
    parents: parents ? [parents, ...childrenOf(parents)].flatMap((node) => script.string(node) ?? []) : [],
    docstring: opening?.name === 'ExpressionStatement' ? script.string(opening.firstChild) : undefined,
  };
}

/** The parameters of each operation, in order. Inside `batch_alter_table` the table is left out. */
const PARAMETERS = new Map([
  ['create_table', ['table_name']],
  ['drop_table', ['table_name']],
  ['rename_table', ['old_table_name', 'new_table_name']],
  ['add_column', ['table_name', 'column']],
  ['drop_column', ['table_name', 'column_name']],
  ['alter_column', ['table_name', 'column_name']],
  ['create_index', ['index_name', 'table_name']],
  ['drop_index', ['index_name', 'table_name']],
]);
const MAX_DEPTH = 200;

interface Call {
  /** `op.add_column` is the method `add_column` of the owner `op`. */
  owner: string;
  method: string;
  positional: Node[];
  named: Map<string, Node>;
}

class Script {
  readonly changes: SchemaChange[] = [];
  readonly unread: number[] = [];
  readonly functions = new Map<string, Node>();
  /** What each name was last assigned. */
  readonly values = new Map<string, Node>();
  private readonly batches = new Map<string, Call>();
  private readonly source: string;

  constructor(source: string, top: Node) {
    this.source = source;
    for (const node of childrenOf(top)) {
      if (node.name === 'FunctionDefinition') this.functions.set(this.text(node.getChild('VariableName')), node);
      else this.bind(node);
    }
  }

  /** Each function is read once. */
  enter(name: string, depth = 0): void {
    const definition = this.functions.get(name);
    this.functions.delete(name);
    if (definition) this.walk(definition, depth);
  }

  walk(node: Node, depth = 0): void {
    if (depth > MAX_DEPTH) {
      this.unread.push(node.from);
      return;
    }
    if (node.name === 'FunctionDefinition') {
      const name = this.text(node.getChild('VariableName'));
      if (name.includes('downgrade')) return;
      this.functions.delete(name);
    }
    this.bind(node);
    const call = this.call(node);
    if (call?.owner === '') this.enter(call.method, depth + 1);
    else if (call) this.operate(call, node);
    for (const child of childrenOf(node)) this.walk(child, depth + 1);
  }

  private bind(node: Node): void {
    if (node.name === 'AssignStatement' && node.lastChild) this.values.set(this.text(node.firstChild), node.lastChild);
    const isLoop = node.name === 'ForStatement';
    if (isLoop || node.name === 'ParamList') {
      for (const child of childrenOf(node)) {
        if (child.name === 'in') break;
        this.values.delete(this.text(child));
      }
    }
    const batch = node.nextSibling?.name === 'as' ? this.call(node) : undefined;
    if (batch?.method === 'batch_alter_table') this.batches.set(this.text(node.nextSibling?.nextSibling), batch);
  }

  private operate(call: Call, node: Node): void {
    const batch = this.batches.get(call.owner);
    const place = { text: this.text(node), offset: node.from };
    if (call.method === 'execute' || call.method === 'exec_driver_sql') {
      for (const change of readDdl(this.string(call.positional[0]) ?? ''))
        this.changes.push({ ...change, offset: node.from });
      const isTemplate = call.positional[0] && this.string(call.positional[0]) === undefined;
      if (isTemplate && /["'\s](create|alter|drop) (table|index)\s/i.test(place.text)) this.unread.push(node.from);
      return;
    }
    const parameters = PARAMETERS.get(call.method)?.filter((name) => !batch || name !== 'table_name');
    if (!parameters || !(batch || /(^|[._])op$/.test(call.owner))) return;
    const argument = (name: string): Node | undefined =>
      call.named.get(name) ?? call.positional[parameters.indexOf(name)];
    const word = (name: string): string | undefined => this.string(argument(name));
    const schema = this.string((batch ?? call).named.get('schema'));
    const qualified = (name: string | undefined): string | undefined =>
      name && tablePath(schema ? [schema, name] : [name]);
    const table = qualified(batch ? this.firstString(batch, 'table_name') : word('table_name'));
    const column = (name: string | undefined): string | undefined => table && name && `${table}.${name}`;
    const emit = (
      change_type: SchemaChange['change_type'],
      entity_type: SchemaChange['entity_type'],
      path: string | undefined,
      more = {},
    ): void => {
      if (path && !Object.values(more).includes(undefined))
        this.changes.push({ change_type, entity_type, entity_path: path, ...place, ...more });
      else this.unread.push(node.from);
    };
    const addColumn = (definition: Node | undefined): void => {
      const name = this.firstString(this.call(this.resolve(definition)), 'name');
      emit('add', 'column', column(name), { text: this.text(definition) });
    };

    switch (call.method) {
      case 'create_table':
        emit('create', 'table', table);
        for (const part of table ? call.positional.slice(1) : []) {
          if (!/(Constraint|Index)$/.test(this.call(this.resolve(part))?.method ?? '')) addColumn(part);
        }
        break;
      case 'drop_table':
        emit('delete', 'table', table);
        break;
      case 'rename_table':
        emit('rename', 'table', qualified(word('old_table_name')), { renamed_to: qualified(word('new_table_name')) });
        break;
      case 'add_column':
        addColumn(argument('column'));
        break;
      case 'drop_column':
        emit('remove', 'column', column(word('column_name')));
        break;
      case 'alter_column':
        if (argument('new_column_name') && word('new_column_name') !== word('column_name')) {
          emit('rename', 'column', column(word('column_name')), { renamed_to: column(word('new_column_name')) });
        } else emit('modify', 'column', column(word('column_name')));
        break;
      default:
        emit(call.method === 'create_index' ? 'index_add' : 'index_remove', 'index', word('index_name'));
    }
  }

  private call(node: Node | undefined): Call | undefined {
    const list = node?.name === 'CallExpression' ? node.getChild('ArgList') : undefined;
    if (!node || !list) return undefined;
    const callee = node.firstChild as Node;
    const isMember = callee.name === 'MemberExpression';
    const call: Call = {
      owner: isMember ? this.text(callee.firstChild) : '',
      method: this.text(isMember ? callee.lastChild : callee),
      positional: [],
      named: new Map(),
    };
    let parts: Node[] = [];
    for (const child of childrenOf(list).slice(1)) {
      if (child.name !== ',' && child.name !== ')') {
        parts.push(child);
        continue;
      }
      const [first, sign, value] = parts;
      if (sign?.name === 'AssignOp' && value) call.named.set(this.text(first), value);
      else if (first && first.name !== '**') call.positional.push(first);
      parts = [];
    }
    return call;
  }

  private firstString(call: Call | undefined, parameter: string): string | undefined {
    return this.string(call?.named.get(parameter) ?? call?.positional[0]);
  }

  private resolve(node: Node | undefined): Node | undefined {
    return node?.name === 'VariableName' ? this.values.get(this.text(node)) : node;
  }

  /** The value of a string literal, of a name for one, or of `op.f(…)` or `text(…)` around one. */
  string(given: Node | null | undefined, depth = 0): string | undefined {
    const node = this.resolve(given ?? undefined);
    if (!node || depth > 8) return undefined;
    if (node.name === 'ParenthesizedExpression') return this.string(childrenOf(node)[1], depth + 1);
    if (node.name === 'ContinuedString') {
      const parts = childrenOf(node).map((part) => this.string(part, depth + 1));
      return parts.includes(undefined) ? undefined : parts.join('');
    }
    const call = this.call(node);
    if (call) return /^(f|text|DDL|dedent)$/.test(call.method) ? this.string(call.positional[0], depth + 1) : undefined;
    const isLiteral = node.name === 'String' || (node.name === 'FormatString' && !node.getChild('FormatReplacement'));
    const [, prefix = '', , body] = (isLiteral && /^(\w*)("""|'''|"|')(.*)\2$/s.exec(this.text(node))) || [];
    return /r/i.test(prefix) ? body : body?.replace(/\\(\r?\n|.)/g, (whole, char) => ESCAPES[char] ?? whole);
  }

  private text(node: Node | null | undefined): string {
    return node ? this.source.slice(node.from, node.to) : '';
  }
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '"': '"', "'": "'", '\\': '\\', '\n': '', '\r\n': '' };

function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling)
    if (child.name !== 'Comment') children.push(child);
  return children;
}
