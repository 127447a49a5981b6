#!/usr/bin/env node
require('./launch.js').load('./cli.cjs');
