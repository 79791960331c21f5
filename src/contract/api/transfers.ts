// A page may be on another machine than its lab, so files cross the same channel as calls, in parts.
import { z } from 'zod';
import { reportSchema } from '../report.ts';
import { filePath, position, word, type Arguments } from './arguments.ts';

/** In base64, a part stays under the limit on a message. */
export const PART_BYTES = 1 << 19;

const exportSchema = z.discriminatedUnion('kind', [
  /** `what` is as in `multi2 export`. One table or figure needs a `format`, and all else comes as a zip. */
  z.strictObject({ kind: z.literal('report'), report: reportSchema, what: word, format: word.optional() }),
  z.strictObject({ kind: z.enum(['adapters', 'dataset']), name: word }),
]);
export type ExportRequest = z.infer<typeof exportSchema>;

export interface Parcel {
  ticket: string;
  name: string;
  bytes: number;
}

export interface TransfersApi {
  /** Appends to the file `name` under the page's own `ticket`, and gives the ticket's folder. */
  upload(ticket: string, name: string, base64: string): Promise<string>;
  prepareExport(request: ExportRequest): Promise<Parcel>;
  /** The part that starts at `offset`, in base64. The parcel goes with its last part. */
  download(ticket: string, offset: number): Promise<string>;
}

export const transfersArguments: Arguments<TransfersApi> = {
  upload: z.tuple([z.uuid(), filePath, z.string()]),
  prepareExport: z.tuple([exportSchema]),
  download: z.tuple([z.uuid(), position]),
};
