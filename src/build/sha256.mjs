// For late-sha256.cjs: to require the library itself would bring in its other hashes too.
export { sha256 } from '../../node_modules/@noble/hashes/sha2.js';
