/** The largest key file that is read. An Ed25519 key is under 1 KiB, a 16,384-bit RSA key 13 KiB. */
export const MAX_KEY_BYTES = 64 * 1024;

/** The longest armoured signature that is read. An Ed25519 one is about 300 characters. */
export const MAX_SIGNATURE_LENGTH = 16 * 1024;
