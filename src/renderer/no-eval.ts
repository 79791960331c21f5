// Imported before any schema. zod would otherwise try to compile its parsers, which the page's policy blocks and reports.
import { config } from 'zod';

config({ jitless: true });
