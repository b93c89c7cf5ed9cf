import { readFileSync, statSync } from 'node:fs';
import { packagePath } from '../compiler/load/assets.js';
import { writeWhole } from '../compiler/output/write-file.js';
import { counted } from '../compiler/plan/wording.js';
import { type PageAssets, reportHtml } from '../report/html.js';
import type { Report } from '../report/schema.js';
import { UsageError } from './command.js';

/** The extension keeps a slip, such as naming the export twice, from replacing anything but a page. */
export function checkReportPath(path: string | undefined): true {
  if (path === undefined) return true;
  if (/\.html?$/i.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile() !== false) return true;
  throw new UsageError(`"${path}" cannot hold the report. Name a file that ends in .html.`);
}

/** `page` names a bundle of src/report/page. */
export function writePage(path: string, page: 'page' | 'backtest', data: Parameters<typeof reportHtml>[0]): void {
  const assets = JSON.parse(readFileSync(packagePath(`dist/report/${page}.json`), 'utf8')) as PageAssets;
  writeWhole(path, reportHtml(data, assets));
}

/** Gives a line that says what was written. */
export function writeReport(path: string, report: Report): string {
  writePage(path, 'page', report);
  return `Wrote ${path}, a report of ${counted(report.rules.length, 'rule')}.`;
}
