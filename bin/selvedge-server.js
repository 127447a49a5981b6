#!/usr/bin/env node
require('./launch.js').load('./server.cjs');
