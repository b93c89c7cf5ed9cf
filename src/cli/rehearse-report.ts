import { counted } from '../compiler/plan/wording.js';
import type { StepResult } from '../local/rehearsal.js';
import type { Message } from '../sandbox/index.js';
import { indent, oneLine, resultLines } from './grid.js';
import { htmlToLines } from './html-text.js';
import { paint, print } from './print.js';

const MAX_SQL_LINES = 8;
const MAX_ROWS = 50;

/** A webhook has no addresses, so it is known by its integration. */
export function recipients(message: Message): readonly string[] {
  return message.channel === 'email' ? message.to : [message.integration];
}

export function stepJson(step: StepResult): object {
  const messages = step.messages.map((each) => {
    return { channel: each.channel, to: recipients(each), subject: each.subject, body: each.body };
  });
  return { ...step, messages };
}

export function printStep({ sql, columns, rows, error, messages }: StepResult): void {
  const lines = sql.split('\n').map((line) => oneLine(line.replaceAll('\t', '  '), 160));
  const shown = lines.length > MAX_SQL_LINES ? [...lines.slice(0, MAX_SQL_LINES - 1), '…'] : lines;
  print(paint('bold', `> ${shown.join('\n  ')}`));
  if (error !== null) print(paint('red', indent(textLines(error), 2)));
  else if (columns.length > 0) print(indent(rowLines(columns, rows), 2));
  else if (messages.length === 0) print(paint('dim', '  No message went out.'));
  messages.forEach(printMessage);
  print('');
}

function rowLines(columns: StepResult['columns'], rows: StepResult['rows']): string[] {
  const single = columns.length === 1 && rows.length === 1 ? rows[0]?.[0] : undefined;
  if (typeof single === 'string') return textLines(single);
  if (typeof single === 'object' && single !== null) return textLines(JSON.stringify(single, undefined, 2));
  const count = rows.length === 0 || rows.length > MAX_ROWS ? [paint('dim', `(${counted(rows.length, 'row')})`)] : [];
  return [...resultLines(columns, rows.slice(0, MAX_ROWS), 100), ...count];
}

function textLines(text: string): string[] {
  return text.split(/\r?\n/).map((line) => oneLine(line));
}

function printMessage(message: Message): void {
  const { channel, subject, body, contentType, at } = message;
  const title = `${channel === 'email' ? 'E-mail' : 'Webhook'} to ${recipients(message).join(', ')}`;
  const lines = [
    paint('cyan', `${oneLine(title)}, ${at.toISOString().slice(0, 16).replace('T', ' ')} UTC`),
    ...(subject === '' ? [] : [paint('bold', oneLine(subject))]),
    '',
    ...(contentType === 'text/html' ? htmlToLines(body) : textLines(body)),
  ];
  print(
    `\n${indent(
      lines.map((line) => `${paint('cyan', '│')} ${line}`),
      2,
    )}`,
  );
}
