// A figure's files. All three are made from one SVG, with one font that the lab carries.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import * as fontkit from 'fontkit';
import PDFDocument from 'pdfkit';
import svgToPdf from 'svg-to-pdfkit';
import * as vega from 'vega';
import { compile } from 'vega-lite';
import { InputError } from '../../contract/errors.ts';
import type { Figure } from '../../reports/artefacts.ts';
import { FONT } from '../../reports/figures/style.ts';

const PNG_DOTS_PER_INCH = 300;

const packaged = (file: string): Buffer => readFileSync(createRequire(import.meta.url).resolve(file));
const fontFile = packaged('@expo-google-fonts/inter/400Regular/Inter_400Regular.ttf');
const font = fontkit.create(fontFile) as fontkit.Font;
let rasteriser: Promise<void> | undefined;

function widthOf({ fontSize }: { fontSize: number }, text: unknown): number {
  const glyphs = font.glyphsForString(String(text));
  const missing = [...String(text)].find((character) => !font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0));
  if (missing === undefined)
    return (fontSize * glyphs.reduce((width, glyph) => width + glyph.advanceWidth, 0)) / font.unitsPerEm;
  throw new InputError(
    `The figures' font has no ${JSON.stringify(missing)}, as in ${JSON.stringify(text)}. Rename it in Latin letters, which retrains nothing.`,
  );
}

// With no canvas Vega only guesses how wide text is, and labels would be clipped or overlap.
const { textMetrics } = vega as unknown as { textMetrics: { width: typeof widthOf } };
textMetrics.width = widthOf;

export interface Drawn {
  svg: string;
  /** In points. */
  size: [width: number, height: number];
}

export async function draw({ spec }: Figure): Promise<Drawn> {
  const view = new vega.View(vega.parse(compile(spec).spec), { renderer: 'none' });
  // Vega logs an error and draws on without the part that failed.
  const errors: unknown[] = [];
  Object.assign(view, { error: (error: unknown) => errors.push(error) });
  const svg = await view.toSVG().finally(() => view.finalize());
  if (errors.length > 0) throw errors[0];
  const [, width, height] = /width="([\d.]+)" height="([\d.]+)"/.exec(svg) ?? [];
  return { svg, size: [Number(width), Number(height)] };
}

/** Text stays text, so that it can be edited. A reader without the font gets a narrower one. */
export function svgFile({ svg, size: [width, height] }: Drawn): string {
  return svg
    .replace(/width="[\d.]+" height="[\d.]+"/, `width="${width}pt" height="${height}pt"`)
    .replaceAll(`font-family="${FONT}"`, `font-family="${FONT}, Helvetica, Arial, sans-serif"`);
}

export function pdfFile({ svg, size }: Drawn, title: string): Promise<Buffer> {
  const document = new PDFDocument({ size, margin: 0, font: '', info: { Title: title } });
  document.registerFont(FONT, fontFile);
  svgToPdf(document, svg, 0, 0, { assumePt: true, fontCallback: () => FONT });
  document.end();
  return buffer(document);
}

export async function pngFile({ svg }: Drawn): Promise<Uint8Array> {
  await (rasteriser ??= initWasm(packaged('@resvg/resvg-wasm/index_bg.wasm')));
  const renderer = new Resvg(svg, {
    fitTo: { mode: 'zoom', value: PNG_DOTS_PER_INCH / 72 },
    font: { fontBuffers: [fontFile] },
  });
  const image = renderer.render();
  const png = image.asPng();
  image.free();
  renderer.free();
  return png;
}
