import { stringify } from 'csv-stringify/sync';
import type { Datum, Table, TableCell } from './artefacts.ts';

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. A negative number stays a number. */
export function csv(data: readonly Datum[]): string {
  return stringify([...data], {
    header: true,
    columns: [...new Set(data.flatMap((datum) => Object.keys(datum)))],
    bom: true,
    cast: {
      string: (text) => (/^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text),
      number: (value) => String(Number(value.toPrecision(12))),
      boolean: String,
    },
    // Some spreadsheets split at semicolons and tabs too.
    quoted_match: /[;\t]/,
  });
}

const partsOf = (cell: string | TableCell): TableCell => (typeof cell === 'string' ? { text: cell } : cell);

const markdownText = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*_<>|~&$!]|\](?=[([:])/g, '\\$&');

export function markdownTable({ title, header, labels, sections, notes }: Table): string {
  const cell = (content: string | TableCell): string => {
    const { text, detail, best } = partsOf(content);
    return [best ? `**${markdownText(text)}**` : markdownText(text), ...(detail ? [markdownText(detail)] : [])].join(
      ' ',
    );
  };
  const rows = [
    header.map(cell),
    header.map((_, column) => (column < labels ? ':--' : '--:')),
    ...sections.flatMap((section) => [
      header.map((_, column) => (column === 0 ? `_${markdownText(section.title)}_` : '')),
      ...section.rows.map((row) => row.map(cell)),
    ]),
  ];
  return `### ${markdownText(title)}\n\n${rows.map((row) => `| ${row.join(' | ')} |`).join('\n')}\n\n${markdownText(notes.join(' '))}\n`;
}

const htmlText = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const STYLE = `body { font: 14px/1.5 system-ui, sans-serif; margin: 2rem }
table { border-collapse: collapse; border-block: 2px solid; font-variant-numeric: tabular-nums }
caption { font-weight: 600; text-align: left; padding-bottom: .5rem }
th, td { padding: .2rem .75rem; text-align: right }
tbody { border-top: 1px solid }
.label { text-align: left }
small, p { color: #555; max-width: 50rem }`;

export function htmlTable({ title, header, labels, sections, notes }: Table): string {
  const row = (tag: string, cells: (string | TableCell)[]): string => {
    const contents = cells.map(partsOf).map(({ text, detail, best }, column) => {
      const main = best ? `<strong>${htmlText(text)}</strong>` : htmlText(text);
      return `<${tag}${column < labels ? ' class="label"' : ''}>${main}${detail ? ` <small>${htmlText(detail)}</small>` : ''}</${tag}>`;
    });
    return `<tr>${contents.join('')}</tr>`;
  };
  return [
    `<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>${htmlText(title)}</title>\n<style>\n${STYLE}\n</style>`,
    `<table>\n<caption>${htmlText(title)}</caption>\n<thead>${row('th', header)}</thead>`,
    ...sections.flatMap((section) => [
      `<tbody>\n<tr><td class="label" colspan="${header.length}"><em>${htmlText(section.title)}</em></td></tr>`,
      ...section.rows.map((cells) => row('td', cells)),
      '</tbody>',
    ]),
    `</table>\n<p>${htmlText(notes.join(' '))}</p>\n</html>\n`,
  ].join('\n');
}
