// Stands in for @noble/hashes until it is first used. The library works out its constants as it loads, which takes a
// twentieth of the gate's time, and most runs hash nothing.
exports.sha256 = (bytes) => require('./sha256.mjs').sha256(bytes);
