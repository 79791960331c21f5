import { expect, it, vi } from 'vitest';
import { Decoder } from '../../src/engine/decoding/decoder.ts';
import { Reference } from '../../src/methods/reference.ts';
import { openFixture } from '../engine/helpers.ts';

it('reads each row once, and to the same bits whatever it is read with', async () => {
  const { backbone, adapter } = await openFixture('llama');
  const decoder = new Decoder(backbone, -1);
  const read = vi.spyOn(decoder, 'read');
  const [first, second] = [7, 9].map((token) => [{ prompt: [1, 2, 3, 4], output: [token, 5] }]);
  const reference = new Reference(decoder, adapter);
  const readings = await reference.read([first, second, first], (row) => row);
  await reference.read([second], (row) => row);

  expect(read).toHaveBeenCalledTimes(2);
  expect(readings).toHaveLength(3);
  expect(await new Reference(decoder, adapter).read([second], (row) => row)).toEqual([readings[1]]);
});
