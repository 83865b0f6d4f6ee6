export const MAX_SKILL_FILE_BYTES = 2 * 1024 ** 2;
export const MAX_BUNDLE_BYTES = 1024 ** 3;
export const MAX_BUNDLE_FILES = 20_000;
export const MAX_DEPTH = 64;
export const MAX_LOCK_BYTES = 256 * 1024 ** 2;
