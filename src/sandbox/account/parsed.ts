import { parseAll } from '../syntax/cursor.js';
import { parseDataType } from '../syntax/data-type.js';
import { parseExpression } from '../syntax/expression.js';
import { parseQuery } from '../syntax/query.js';
import { memoize } from './memoize.js';

// The account stores views, defaults and types as text, and reads the same text again and again.
export const queryOf = memoize((text) => parseAll(text, parseQuery));
export const expressionOf = memoize((text) => parseAll(text, parseExpression));
export const typeOf = memoize((text) => parseAll(text, parseDataType));
