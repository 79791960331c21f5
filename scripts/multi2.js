#!/usr/bin/env node
// The command line. In a checkout it is never older than its sources.
import { setUp } from './setup.js';

setUp();
await import('../out/main/cli.js');
