import { format } from 'prettier';
import { ts } from 'ts-morph';

const { factory, SyntaxKind } = ts;

function isAnd(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === SyntaxKind.AmpersandAmpersandToken;
}

/** TypeScript lowers `??` and `?.` to a test for null and one for `void 0`. One loose test says the same. */
function looseNullTest(node: ts.Node): ts.BinaryExpression | undefined {
  if (!ts.isBinaryExpression(node) || node.pos >= 0) return undefined;
  const present = node.operatorToken.kind === SyntaxKind.AmpersandAmpersandToken;
  if (!present && node.operatorToken.kind !== SyntaxKind.BarBarToken) return undefined;
  const { left, right } = node;
  if (!ts.isBinaryExpression(left) || left.right.kind !== SyntaxKind.NullKeyword) return undefined;
  if (!ts.isBinaryExpression(right) || !ts.isVoidExpression(right.right)) return undefined;
  const operator = present ? SyntaxKind.ExclamationEqualsToken : SyntaxKind.EqualsEqualsToken;
  return factory.createBinaryExpression(left.left, operator, factory.createNull());
}

function conjuncts(node: ts.Expression): ts.Expression[] {
  return isAnd(node) ? [...conjuncts(node.left), node.right] : [node];
}

/** `snow sql` turns `&&` into `&`. The rewrite is exact for booleans, and ESLint allows no other operands. */
const withoutAmpersands: ts.TransformerFactory<ts.SourceFile> = (context) => {
  const visit = (node: ts.Node): ts.Node => {
    const loose = looseNullTest(node);
    if (loose) return visit(loose);
    if (ts.isVoidExpression(node) && node.pos < 0) return factory.createIdentifier('undefined');
    if (!isAnd(node)) return ts.visitEachChild(node, visit, context);
    return conjuncts(node)
      .map((operand) => ts.visitNode(operand, visit, ts.isExpression))
      .reduceRight((rest, test) =>
        factory.createConditionalExpression(test, undefined, rest, undefined, factory.createFalse()),
      );
  };
  return (file) => ts.visitEachChild(file, visit, context);
};

/** Stands in for TypeScript's helper for `const { a, ...rest } = b`, which is hard to read and full of `&&`. */
export const HELPERS = `/** A copy of an object without some of its keys. */
export function __rest(object, keys) {
  const rest = Object.assign({}, object);
  for (const key of keys) delete rest[key];
  return rest;
}`;

/** One runtime module as laid-out ES2017, with its comments and without its types. */
export async function toJavaScript(source: string): Promise<string> {
  const { outputText } = ts.transpileModule(source, {
    compilerOptions: {
      target: ts.ScriptTarget.ES2017,
      module: ts.ModuleKind.ESNext,
      newLine: ts.NewLineKind.LineFeed,
      importHelpers: true,
    },
    transformers: { after: [withoutAmpersands] },
  });
  return format(outputText, { parser: 'acorn', singleQuote: true, printWidth: 120 });
}
