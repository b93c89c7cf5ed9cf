import { type Diagnostic, formatDiagnostic } from '../compiler/model/diagnostic.js';
import { counted } from '../compiler/plan/wording.js';
import { paint, printError } from './print.js';

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) {
    printError(formatDiagnostic({ ...diagnostic, code: paint('red', diagnostic.code, process.stderr) }));
  }
  printError(`\n${counted(diagnostics.length, 'problem')}.`);
}
