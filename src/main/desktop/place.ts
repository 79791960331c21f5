import { join } from 'node:path';
import { app, screen, type BrowserWindow } from 'electron';
import { z } from 'zod';
import { readJson, writeJson } from '../../runs/files.ts';

const placeSchema = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() });
type Place = Partial<z.infer<typeof placeSchema>>;

const placePath = (): string => join(app.getPath('userData'), 'window-1.json');

/** A window is not put back on a display that has gone. */
export function rememberedPlace(): Place {
  const place = placeSchema.safeParse(readJson(placePath())).data;
  if (!place) return { width: 1280, height: 800 };
  const { x, y, width, height } = screen.getDisplayMatching(place).workArea;
  const middle = place.x + place.width / 2;
  const reachable = middle > x && middle < x + width && place.y >= y && place.y < y + height;
  return reachable ? place : { width: Math.min(place.width, width), height: Math.min(place.height, height) };
}

export function rememberPlace(window: BrowserWindow): void {
  writeJson(placePath(), { ...window.getNormalBounds(), maximized: window.isMaximized() });
}
