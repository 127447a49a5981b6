#!/usr/bin/env node
require('./launch.js').load('./hook.cjs');
