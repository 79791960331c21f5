import { z } from 'zod';
import type { Grid } from '../grid.ts';
import { reportSchema, type ReportSettings, type ShownTable } from '../report.ts';
import { nothing, word, type Arguments } from './arguments.ts';

export interface ReportOutline {
  runs: number;
  tables: ShownTable[];
  figures: { id: string; title: string; notes: string[] }[];
}

export interface GridList {
  /** Newest first. */
  grids: Omit<Grid, 'results'>[];
  /** Why the others cannot be read. */
  faults: string[];
}

export interface StudiesApi {
  listGrids(): Promise<GridList>;
  getGrid(id: string): Promise<Grid>;
  /** Queues the cells that are missing, stopped or failed. */
  fillGrid(id: string): Promise<void>;
  stopGrid(id: string): Promise<void>;
  /** Copies the example's grid and runs into the workspace. */
  addExample(): Promise<void>;
  removeExample(): Promise<void>;
  listReports(): Promise<ReportSettings[]>;
  saveReport(report: ReportSettings): Promise<void>;
  deleteReport(name: string): Promise<void>;
  outline(report: ReportSettings): Promise<ReportOutline>;
  /** The PNG that an export would give, in base64. */
  figure(report: ReportSettings, id: string): Promise<string>;
}

export const studiesArguments: Arguments<StudiesApi> = {
  listGrids: nothing,
  getGrid: z.tuple([word]),
  fillGrid: z.tuple([word]),
  stopGrid: z.tuple([word]),
  addExample: nothing,
  removeExample: nothing,
  listReports: nothing,
  saveReport: z.tuple([reportSchema]),
  deleteReport: z.tuple([word]),
  outline: z.tuple([reportSchema]),
  figure: z.tuple([reportSchema, word]),
};
