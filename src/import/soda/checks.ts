// SodaCL, the language of Soda 3.
import { authored, authoredQuery, operandOf } from '../draft/authored.js';
import type { Draft, SourceCheck } from '../draft/draft.js';
import { allOf, from, narrowed, q, type Scope } from '../draft/expr.js';
import { joinedRows, orphans, present } from '../draft/keys.js';
import { failingRows, judged, NONE, queryMetric, rowsOf } from '../draft/measure.js';
import { exactName, tableName } from '../draft/names.js';
import { type Rule, withDefaults } from '../draft/rule.js';
import { Item, Unusable } from '../source/item.js';
import { type Check, metricCheck, splitArguments } from './metric-check.js';
import { schemaCheck } from './schema-check.js';
import { readLimits } from './thresholds.js';
import { withVariables } from './variables.js';

export const SODA_SECTION = /^(checks for|for each|filter|configurations for) |^checks$/;

const NO_COUNTERPART: readonly (readonly [RegExp, string])[] = [
  [/^change\s/, 'It compares with results kept in Soda Cloud. The nearest is check.changesAtMost.'],
  [/^anomaly\s/, "It uses Soda's own model of earlier results. The nearest is check.anomaly."],
  [/^distribution_difference/, 'It needs a distribution reference file.'],
  [/^group (by|evolution)$/, 'It judges the rows of a query one by one. The nearest is the option groupBy.'],
  [/^row_count same as \S+ in\s/, 'Its other table is in another data source. Name it in full in check.reconciles.'],
];

function failedRows({ scope, settings }: Check): Rule[] {
  const query = settings.get('fail query');
  const count = query.given
    ? rowsOf(authoredQuery(query.text()))
    : failingRows(scope, { fails: authored(settings.get('fail condition').text()) });
  return withDefaults(judged(count, readLimits('', settings, NONE)), { key: 'failedRows' });
}

/** Soda skips a row only when its whole key is NULL. */
function reference(
  scope: Scope,
  [own = '', negated, table = '', theirs = '']: readonly (string | undefined)[],
): Rule[] {
  const keyOf = (text: string): ReturnType<typeof operandOf>[] =>
    splitArguments(text.replace(/^\((.*)\)$/, '$1')).map(operandOf);
  const [key, parent] = [keyOf(own), { scope: { table: tableName(table) }, key: keyOf(theirs) }];
  if (key.length !== parent.key.length) throw new Unusable('Its two lists of columns differ in length.');
  if (key.length === 1 && !negated) return judged(orphans(scope, key, parent));
  const rows = joinedRows(narrowed(scope, present(key, 'all')), key, parent, negated !== undefined);
  return withDefaults(judged(rowsOf(rows)), { key: 'references' });
}

export function sodaRules(line: string, check: Check): Rule[] {
  const [, reason] = NO_COUNTERPART.find(([pattern]) => pattern.test(line)) ?? [];
  if (reason !== undefined) throw new Unusable(reason);
  if (line === 'schema') return schemaCheck(check.settings);
  if (line === 'failed rows') return failedRows(check);
  const referring = /^values in (.+?) must (not )?exist in ("[^"]+"|[^\s(]+) ?(.+)$/.exec(line);
  if (referring) return reference(check.scope, referring.slice(1));
  const [, other] = /^row_count same as (\S+)$/.exec(line) ?? [];
  if (other === undefined) return metricCheck(line, check);
  const counts = [check.scope, { ...check.scope, table: tableName(other) }].map(
    (scope) => q`(SELECT COUNT(*) ${from(scope)})`,
  );
  const gap = queryMetric(q`SELECT ${counts[0] ?? 0} - ${counts[1] ?? 0}`);
  return withDefaults(judged(gap, { fail: { min: 0, max: 0 } }), { key: 'sameRowCount' });
}

/** `checks for ORDERS [daily]` gives the table and the filter's name. */
function header(key: string): { table: string; filter?: string } {
  const [, table = '', filter] = /^(?:\w+ for|filter) +(.+?) *(?:\[(.+)\])?$/s.exec(key) ?? [];
  return { table, filter };
}

/** The sections of all SodaCL files, since one may use the filters and settings of another. */
export class SodaScan {
  readonly #sections: Item[] = [];

  constructor(readonly draft: Draft) {}

  add(root: Item): void {
    this.#sections.push(...withVariables(root, root.get('variables')).fields());
  }

  readChecks(file: string, root: Item): void {
    for (const section of withVariables(root, root.get('variables')).fields()) {
      if (/^checks( for |$)/.test(section.key)) this.#readSection(file, section);
      else if (section.key.startsWith('reconciliation ')) {
        for (const entry of section.get('checks').items()) {
          this.draft.skip(
            checkAt(file, entry, section.key),
            'It compares two data sources. The nearest is check.reconciles.',
          );
        }
      } else if (!SODA_SECTION.test(section.key) && section.key !== 'variables') {
        this.draft.note({ file, line: section.line }, `"${section.key}" holds no checks, and was left out.`);
      }
    }
  }

  /** After all else, so that a pattern of names finds the tables of the other files. */
  readLoops(file: string, root: Item): void {
    for (const section of withVariables(root, root.get('variables')).fields()) {
      if (section.key.startsWith('for each ')) this.#readForEach(file, section);
    }
  }

  #find(kind: string, table: string, filter?: string): Item | undefined {
    return this.#sections.find(({ key }) => {
      const named = header(key);
      return key.startsWith(kind) && named.filter === filter && named.table.toUpperCase() === table.toUpperCase();
    });
  }

  #readSection(file: string, section: Item): void {
    const { table, filter } = header(section.key);
    for (const entry of section.items()) {
      const tables = (): string[] => (table === '' ? firstTableOf(entry) : [tableName(table)]);
      this.draft.add(checkAt(file, entry, table), tables, (name) => this.#lower(entry, name, table, filter));
    }
  }

  #readForEach(file: string, section: Item): void {
    const listed = section
      .get('datasets', 'tables')
      .items()
      .map((item) => item.text());
    const matching = (written: string): string[] => {
      if (!/[%*]/.test(written)) return [tableName(written)];
      this.draft.note({ file, line: section.line }, `${written} was matched against the imported tables only.`);
      const pieces = written.toUpperCase().split(/[%*]+/);
      return [...this.draft.tables.keys()].filter((name) => isLike(name.split('.').at(-1) ?? '', pieces));
    };
    const tables = (): string[] => {
      if (section.key.startsWith('for each column')) throw new Unusable('Only Soda knows which columns it covers.');
      const named = (exclude: boolean): string[] =>
        listed
          .filter((each) => each.startsWith('exclude ') === exclude)
          .flatMap((each) => matching(each.replace(/^(in|ex)clude +/, '')));
      return [...new Set(named(false))].filter((name) => !named(true).includes(name));
    };
    for (const entry of section.get('checks').items()) {
      this.draft.add(checkAt(file, entry, listed.join(', ')), tables, (name) => this.#lower(entry, name, name));
    }
  }

  #lower(entry: Item, table: string, written: string, filterName?: string): Rule[] {
    const { line, settings } = splitEntry(entry);
    const filter = filterName === undefined ? undefined : this.#find('filter', written, filterName);
    if (filterName !== undefined && filter === undefined)
      throw new Unusable(`No file defines the filter [${filterName}].`);
    const conditions = [filter?.get('where'), settings.get('filter')].map((item) =>
      item?.ifGiven((each) => authored(each.text())),
    );
    const shared = this.#find('configurations', written)?.fields() ?? [];
    const settingsFor = (column: string): Item => {
      const own = shared.flatMap((item) => {
        const [, key, name = ''] = /^(.+) for (.+)$/.exec(item.key) ?? [];
        if (key === undefined || exactName(name) !== exactName(column)) return [];
        const given = settings.get(key);
        const content = item.isList ? [...given.items(), ...item.items()] : given.or(item).content;
        return new Item(content, key, item.line);
      });
      return settings.withFields([...settings.fields(), ...own]);
    };
    const rules = sodaRules(line, { scope: { table, where: allOf(...conditions) }, settings, settingsFor });
    return withDefaults(rules, { name: settings.get('name').optionalText() });
  }
}

/** Whether the name is the pieces in order, with anything between them. */
function isLike(name: string, pieces: readonly string[]): boolean {
  let at = 0;
  const found = pieces.every((piece) => (at = name.indexOf(piece, at)) >= 0 && (at += piece.length) >= 0);
  return found && name.startsWith(pieces[0] ?? '') && name.endsWith(pieces.at(-1) ?? '');
}

export function splitEntry(entry: Item): { line: string; settings: Item } {
  const [first, second] = entry.isMap ? entry.fields() : [];
  if (second !== undefined) throw new Unusable(`Indent "${second.key}" further, so that it belongs to the check.`);
  return { line: (first?.key ?? entry.text()).trim().replace(/\s+/g, ' '), settings: first ?? entry.withFields([]) };
}

function checkAt(file: string, entry: Item, table: string): SourceCheck {
  const line = entry.isMap ? entry.fields()[0]?.key : entry.isList ? undefined : entry.optionalText();
  return { file, line: entry.line, label: `${line ?? 'a check'}${table === '' ? '' : ` on ${table}`}` };
}

/** A check that names no table goes with the first one that its query reads. */
function firstTableOf(entry: Item): string[] {
  const query = splitEntry(entry)
    .settings.fields()
    .find(({ key }) => key.endsWith(' query'));
  const parts = query === undefined ? [] : authoredQuery(query.text()).parts;
  return parts.flatMap((part) => (typeof part === 'object' && 'table' in part ? part.table : [])).slice(0, 1);
}
