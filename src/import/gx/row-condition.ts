// `row_condition`: an object since 1.8, and before that text in one of several languages.
import { columnOf } from '../draft/authored.js';
import { and, type Expr, joined, or, q, word } from '../draft/expr.js';
import { type Item, Unusable } from '../source/item.js';

const OPERATORS = {
  '==': q`=`,
  '!=': q`<>`,
  '<': q`<`,
  '<=': q`<=`,
  '>': q`>`,
  '>=': q`>=`,
  IN: q`IN`,
  NOT_IN: q`NOT IN`,
};

const TERM = new RegExp(
  String.raw`^(?:col\(["'](?<called>[^"']+)["']\)|\x60(?<quoted>[^\x60]+)\x60|(?<bare>[A-Za-z_]\w*))\s*` +
    String.raw`(?:\.(?<method>not_?null|notna|is_?null|isna)\(\)|(?<operator>[=!<>]=|[<>])\s*` +
    String.raw`(?:(?<number>[-+]?\d+(?:\.\d*)?)|(?:date\()?(?:"(?<double>[^"]*)"|'(?<single>[^']*)')\)?|(?<truth>True|False)))$`,
  'i',
);

function readTerm(text: string, pandas: boolean): Expr | undefined {
  const found = TERM.exec(text)?.groups;
  if (found === undefined) return undefined;
  const column = columnOf(found.called ?? found.quoted ?? found.bare ?? '');
  if (found.method !== undefined) return /^not/i.test(found.method) ? q`${column} IS NOT NULL` : q`${column} IS NULL`;
  const value = found.double ?? found.single ?? (found.truth ? /^t/i.test(found.truth) : Number(found.number));
  // To pandas, a missing value differs from everything.
  if (pandas && found.operator === '!=') return q`${column} IS DISTINCT FROM ${value}`;
  return q`${column} ${OPERATORS[found.operator as '==']} ${value}`;
}

/** Comparisons of a column with a value, joined by `and` or `or`. */
function readText(text: string): Expr {
  const pieces = text.length > 2000 ? [''] : text.split(/\s(and|or)\s|([&|])/).filter((piece) => piece !== undefined);
  const parts = pieces.map((piece, index) => {
    if (index % 2 === 1) return word(piece === 'and' || piece === '&' ? 'AND' : 'OR');
    const term = readTerm(piece.trim().replace(/^\((.*)\)$/s, '$1'), !text.includes('col('));
    if (term === undefined)
      throw new Unusable(`Its row_condition, ${text.slice(0, 80)}, is more than plain comparisons.`);
    return term;
  });
  return joined(parts, ' ');
}

export function rowCondition(item: Item): Expr {
  if (!item.isMap) return readText(item.text());
  const column = (key = 'column'): Expr => columnOf(item.get(key).get('name').text());
  const operator = (): Expr => item.get('operator').choice(OPERATORS);
  const parameter = item.get('parameter');
  const readers = {
    and: () => and(...item.get('conditions').someItems().map(rowCondition)),
    or: () => or(...item.get('conditions').someItems().map(rowCondition)),
    nullity: () => (item.get('is_null').flag() ? q`${column()} IS NULL` : q`${column()} IS NOT NULL`),
    comparison: () =>
      q`${column()} ${operator()} ${parameter.isList ? q`(${parameter.scalars()})` : parameter.scalar()}`,
    column_comparison: () => q`${column()} ${operator()} ${column('other_column')}`,
    pass_through: () => readText(item.get('pass_through_filter').text()),
  };
  return item.get('type').choice(readers)();
}
