// Stands in for signal-exit, with which proper-lockfile frees its locks on a signal. Its handlers would keep Ctrl-C from
// stopping synchronous work, in any program that uses the library. A lock that is left behind expires in seconds.
module.exports = () => {};
