#!/usr/bin/env node
require('./selvedge-hook.js').load('./server.cjs');
