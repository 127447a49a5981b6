// Preloaded into a process to leave its peak resident memory, in kilobytes, in a file.
process.on('exit', () => {
  require('node:fs').writeFileSync(process.env.PEAK_MEMORY_FILE, String(process.resourceUsage().maxRSS));
});
