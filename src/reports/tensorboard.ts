// TensorBoard's event file: TFRecord frames around tensorflow.Event messages.
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import crc32c from 'crc-32/crc32c.js';
import type { MetricRow } from '../contract/journal.ts';

function maskedChecksum(bytes: Uint8Array): number {
  const checksum = crc32c.buf(bytes);
  return (((checksum >>> 15) | (checksum << 17)) + 0xa282ead8) >>> 0;
}

/** Metrics have no clock of their own, so every event has the run's start, in seconds, as its time. */
export function tensorboardEvents(rows: readonly MetricRow[], startedAt: number): Uint8Array {
  const file = new BinaryWriter();
  const event = (): BinaryWriter => new BinaryWriter().tag(1, WireType.Bit64).double(startedAt);
  const record = (message: BinaryWriter): void => {
    const data = message.finish();
    for (const part of [new BinaryWriter().fixed64(data.length).finish(), data])
      file.raw(part).fixed32(maskedChecksum(part));
  };

  record(event().tag(3, WireType.LengthDelimited).string('brain.Event:2'));
  for (const { stage, step, values } of rows) {
    const summary = event().tag(2, WireType.Varint).int64(step).tag(5, WireType.LengthDelimited).fork();
    for (const [name, value] of Object.entries(values)) {
      summary.tag(1, WireType.LengthDelimited).fork();
      summary.tag(1, WireType.LengthDelimited).string(`${stage}/${name}`).tag(2, WireType.Bit32).float(value).join();
    }
    record(summary.join());
  }
  return file.finish();
}
