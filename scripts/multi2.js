#!/usr/bin/env node
// The command line of a checkout: never older than its sources.
import { setUp } from './setup.js';

setUp();
await import('../out/main/cli.js');
