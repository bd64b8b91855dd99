/** A request that got no whole reply. The message is a clause, such as "the connection was refused". */
export class ConnectionError extends Error {
  override name = "ConnectionError";

  constructor(
    message: string,
    /** How far it got. Only at `unsent` is it certain that the server saw nothing. */
    readonly stage: "unsent" | "sent" | "replying",
    /** What someone has to do, as a sentence. It is set when trying again cannot help. */
    readonly remedy: string | null = null,
  ) {
    super(message);
  }
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was reset",
  ENOTFOUND: "the host name was not found",
  EAI_AGAIN: "the host name could not be looked up",
  UND_ERR_CONNECT_TIMEOUT: "no connection was made within 10 seconds",
  UND_ERR_SOCKET: "the connection was closed",
};

/** By the codes of OpenSSL and Node. The first that matches applies. */
const TLS_FAULTS: [codes: RegExp, cause: string, remedy: string][] = [
  [
    /^CERT_(?:HAS_EXPIRED|NOT_YET_VALID)$/,
    "its certificate is out of date",
    "Have it renewed, or check this machine's clock.",
  ],
  [
    /^ERR_TLS_CERT_ALTNAME_INVALID$/,
    "its certificate is for another host",
    "Use the host name that the certificate has.",
  ],
  [
    /CERT|^UNABLE_TO_VERIFY_LEAF_SIGNATURE$|^INVALID_CA$/,
    "its certificate is not one that this machine trusts",
    "If a private authority or a company's proxy issued it, start Proofrun with NODE_EXTRA_CA_CERTS set to that authority's certificate file.",
  ],
  [
    /^ERR_SSL_(?:WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/,
    "it does not speak TLS",
    "Try http:// in place of https://.",
  ],
];

export function connectionErrorOf(error: NodeJS.ErrnoException, stage: ConnectionError["stage"]): ConnectionError {
  if (error instanceof ConnectionError) return error;
  const code = String(error.code);
  const [, cause = CAUSES[code], remedy] = TLS_FAULTS.find(([codes]) => codes.test(code)) ?? [];
  return new ConnectionError(cause ?? (error.message.trim() || code), stage, remedy);
}
