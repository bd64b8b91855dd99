import { generateKeyPairSync, sign } from "node:crypto";

/** A value in DER: its tag, its length, and its content. */
function der(tag: number, ...parts: (Buffer | string)[]) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = content;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), content]);
}

const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
const objectId = (hex: string) => der(0x06, Buffer.from(hex, "hex"));
const ED25519 = sequence(objectId("2b6570"));
const COMMON_NAME = objectId("550403");

/** A self-signed certificate for `host`, made here so that the tests need no OpenSSL and the repository holds no key. */
export function certificateFor(host: string, lastYear = 2999) {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const name = sequence(der(0x31, sequence(COMMON_NAME, der(0x0c, host))));
  const validity = sequence(der(0x18, "20000101000000Z"), der(0x18, `${lastYear}0101000000Z`));
  const subjectKey = publicKey.export({ type: "spki", format: "der" });
  const signed = sequence(der(0x02, "1"), ED25519, name, validity, name, subjectKey);
  const whole = sequence(signed, ED25519, der(0x03, "\0", sign(null, signed, privateKey)));
  return {
    cert: `-----BEGIN CERTIFICATE-----\n${whole.toString("base64")}\n-----END CERTIFICATE-----\n`,
    key: privateKey.export({ type: "pkcs8", format: "pem" }),
  };
}
