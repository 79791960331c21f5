// LaTeX for pdflatex with booktabs, graphicx and amssymb, under any font encoding.
import { InputError } from '../contract/errors.ts';
import type { Figure, Table, TableCell } from './artefacts.ts';

const GREEK =
  'alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho - sigma tau upsilon phi chi psi omega';

const SPELLINGS = new Map<string, string>([
  ...[...'_%&#{}'].map((character): [string, string] => [character, `\\${character}`]),
  // Braces keep these from joining into ligatures, or from being read as options of a line break.
  ...[...'-[]*`'].map((character): [string, string] => [character, `{${character}}`]),
  ...GREEK.split(' ').flatMap((name, index): [string, string][] =>
    name === '-' ? [] : [[String.fromCharCode(0x3b1 + index), `$\\${name}$`]],
  ),
  ...Object.entries({
    '\\': '\\textbackslash{}',
    '~': '\\textasciitilde{}',
    '^': '\\textasciicircum{}',
    '<': '\\textless{}',
    '>': '\\textgreater{}',
    '|': '\\textbar{}',
    '"': "''",
    '²': '\\textsuperscript{2}',
    // In text, these two need fonts that a small TeX installation lacks.
    $: '$\\$$',
    '†': '$^\\dagger$',
    '×': '$\\times$',
    '✓': '$\\checkmark$',
    '–': '--',
    '−': '$-$',
    '’': "'",
    ß: '\\ss{}',
    ø: '\\o{}',
    æ: '\\ae{}',
    ł: '\\l{}',
  }),
]);

const ACCENTS = new Map(
  Object.entries({
    '\u0300': '`',
    '\u0301': "'",
    '\u0302': '^',
    '\u0303': '~',
    '\u0308': '"',
    '\u030a': 'r',
    '\u030c': 'v',
    '\u0327': 'c',
  }),
);

/** Throws for a character that pdflatex cannot set. */
export function latexText(text: string): string {
  const spell = (character: string): string => {
    const [letter, accent = '', more] = character.normalize('NFD');
    const spelling = SPELLINGS.get(character) ?? (/^[ -~]$/.test(character) ? character : undefined);
    if (spelling !== undefined) return spelling;
    if (/^[a-z]$/i.test(letter) && ACCENTS.has(accent) && !more) return `\\${ACCENTS.get(accent)}{${letter}}`;
    throw new InputError(
      `pdflatex cannot set ${JSON.stringify(character)} in ${JSON.stringify(text.slice(0, 100))}. ` +
        'Rename it in Latin letters, which retrains nothing, or export a table as .md, .html or .csv.',
    );
  };
  return Array.from(text.normalize('NFC').replace(/\s+/g, ' '), spell).join('');
}

const stack = (lines: string[]): string => `\\begin{tabular}[t]{@{}c@{}}${lines.join('\\\\[-2pt]')}\\end{tabular}`;

/** In a table of many columns, details are `stacked` under their numbers. */
function cell(content: string | TableCell, stacked: boolean): string {
  const { text, detail, best } = typeof content === 'string' ? ({ text: content } as TableCell) : content;
  const number = (each: string): string => latexText(each.replace(/(?<=^|[[ ])-(?=\d)/g, '−'));
  const main = best ? `\\textbf{${number(text)}}` : number(text);
  if (!detail) return main;
  const small = (each: string): string => `{\\scriptsize ${number(each)}}`;
  return stacked ? stack([main, ...detail.split(/ (?=n = )/).map(small)]) : `${main} ${small(detail)}`;
}

const caption = ({ title, notes }: Table | Figure): string =>
  `\\caption{${latexText([`${title}.`, ...notes].join(' '))}}`;

/** Lines that fit a page. A longer table goes on in further floats. */
const PAGE_LINES = 40;

export function latexTable(table: Table, wide: boolean): string {
  const { id, title, header, labels, sections } = table;
  const environment = wide ? 'table*' : 'table';
  const stacked = header.length > 7;
  const room = stacked ? PAGE_LINES * 0.45 : PAGE_LINES;
  const row = (cells: (string | TableCell)[]): string =>
    `${cells.map((content) => cell(content, stacked)).join(' & ')} \\\\`;
  const pages: string[][] = [[]];
  for (const section of sections) {
    for (let start = 0; start < section.rows.length; start += room - 1) {
      const heading = `\\midrule\n\\multicolumn{${header.length}}{l}{\\textit{${latexText(section.title)}}} \\\\`;
      const lines = [heading, ...section.rows.slice(start, start + room - 1).map(row)];
      if (pages[pages.length - 1].length + lines.length > room) pages.push([]);
      pages[pages.length - 1].push(...lines);
    }
  }
  const floats = pages.map((lines, page) => [
    `\\begin{${environment}}[tp]`,
    page === 0 ? `${caption(table)}\n\\label{tab:${id}}` : `\\caption{${latexText(title)}, continued.}`,
    '\\centering\\small\\setlength{\\tabcolsep}{4pt}\\smallskip',
    // Shrinks a table that is too wide, and leaves any other as it is.
    '\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
    `\\begin{tabular}{${'l'.repeat(labels)}${'c'.repeat(header.length - labels)}}`,
    '\\toprule',
    stacked ? `${header.map((name) => stack(name.split(' ').map(latexText))).join(' & ')} \\\\` : row(header),
    ...lines,
    '\\bottomrule',
    '\\end{tabular}}',
    `\\end{${environment}}`,
  ]);
  return `% Needs \\usepackage{amssymb,booktabs,graphicx}\n${floats.flat().join('\n')}\n`;
}

/** A two-column page of the usual conference size, which holds a whole bundle. */
export function latexDocument(title: string, tables: readonly Table[], figures: readonly Figure[]): string {
  // LaTeX holds only so many floats at once.
  const floats = [
    ...tables.map(({ id }) => `\\input{tables/${id}.tex}`),
    ...figures.map((figure) => {
      const environment = figure.wide ? 'figure*' : 'figure';
      const body = [
        '\\centering',
        `\\includegraphics{figures/${figure.id}.pdf}`,
        caption(figure),
        `\\label{fig:${figure.id}}`,
      ];
      return [`\\begin{${environment}}[tp]`, ...body, `\\end{${environment}}`].join('\n');
    }),
  ].map((float, index) => (index % 8 === 7 ? `${float}\n\\clearpage` : float));
  return [
    '\\documentclass[twocolumn]{article}',
    '\\usepackage{amssymb,booktabs,graphicx}',
    '\\usepackage[textwidth=6.8in,textheight=9in,columnsep=0.25in]{geometry}',
    '\\begin{document}',
    `\\section*{${latexText(title)}}`,
    ...floats,
    '\\end{document}\n',
  ].join('\n');
}
