import { ts } from 'ts-morph';

/** A top-level statement of a runtime module, and what it needs in order to run. */
export interface Declaration {
  readonly file: string;
  readonly names: readonly string[];
  readonly text: string;
  readonly needs: readonly ts.Statement[];
  readonly globals: readonly string[];
  readonly problems: readonly string[];
}

function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundNames(element.name) : []));
}

export function declaredNames(statement: ts.Statement): string[] {
  if (ts.isFunctionDeclaration(statement) || ts.isClassDeclaration(statement)) {
    return statement.name ? [statement.name.text] : [];
  }
  if (!ts.isVariableStatement(statement)) return [];
  return statement.declarationList.declarations.flatMap((declaration) => boundNames(declaration.name));
}

function topLevelStatement(node: ts.Node): ts.Statement | undefined {
  let owner = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
  if (ts.isVariableDeclaration(owner)) owner = owner.parent.parent;
  return ts.isStatement(owner) && ts.isSourceFile(owner.parent) ? owner : undefined;
}

function isReference(name: ts.Identifier): boolean {
  const { parent } = name;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isBindingElement(parent) && parent.propertyName === name) return false;
  return !('name' in parent) || parent.name !== name;
}

function textOf(statement: ts.Statement): string {
  const comments = statement.getFullText().slice(0, statement.getLeadingTriviaWidth());
  return (comments + statement.getText().replace(/^export /, '')).trim();
}

export function readDeclaration(statement: ts.Statement, checker: ts.TypeChecker): Declaration {
  const file = statement.getSourceFile().fileName.replace(/^\/(.*)\.js$/, '$1.ts');
  const needs: ts.Statement[] = [];
  const globals: string[] = [];
  const problems: string[] = [];
  const follow = (name: ts.Identifier): void => {
    const local = ts.isShorthandPropertyAssignment(name.parent)
      ? checker.getShorthandAssignmentValueSymbol(name.parent)
      : checker.getSymbolAtLocation(name);
    const imported = local !== undefined && (local.flags & ts.SymbolFlags.Alias) !== 0;
    const found = (imported ? checker.getAliasedSymbol(local) : local)?.valueDeclaration;
    const target = found && topLevelStatement(found);
    if (imported && !(target && declaredNames(target).includes(name.text))) {
      problems.push(`${file}: ${name.text} must be imported from a source file, under the name it is declared with.`);
    } else if (target) needs.push(target);
    else if (!found) globals.push(name.text);
  };
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node) && isReference(node)) follow(node);
    ts.forEachChild(node, visit);
  };
  visit(statement);
  return { file, names: declaredNames(statement), text: textOf(statement), needs, globals, problems };
}

/** Modules in the order in which they would run, so that a constant stands before those made from it. */
function moduleOrder(entry: ts.SourceFile, checker: ts.TypeChecker): ts.SourceFile[] {
  const seen = new Set<ts.SourceFile>();
  const visit = (file: ts.SourceFile): ts.SourceFile[] => {
    if (seen.has(file)) return [];
    seen.add(file);
    const imports = file.statements.flatMap((statement) => {
      const from =
        (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement)) && statement.moduleSpecifier;
      const module = from ? checker.getSymbolAtLocation(from)?.valueDeclaration : undefined;
      return module && ts.isSourceFile(module) ? visit(module) : [];
    });
    return [...imports, file];
  };
  return visit(entry);
}

/** `main` and every top-level declaration that it reaches. */
export function reach(
  main: ts.Statement,
  checker: ts.TypeChecker,
  read: (statement: ts.Statement) => Declaration,
): Declaration[] {
  const reached = new Set([main]);
  for (const statement of reached) for (const need of read(statement).needs) reached.add(need);
  return moduleOrder(main.getSourceFile(), checker)
    .flatMap((file) => file.statements.filter((statement) => reached.has(statement)))
    .map(read);
}
