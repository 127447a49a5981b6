#!/usr/bin/env node
require('./selvedge-hook.js').load('./cli.cjs');
