import ipaddr from "ipaddr.js";
import { Fault } from "../core/fault.ts";

export type AddressKind = "public" | "private" | "forbidden";

/** Cloud metadata services that lie outside the link-local ranges: Alibaba, Azure, Oracle, AWS (twice) and Google. */
const METADATA = new Set([
  "100.100.100.200",
  "168.63.129.16",
  "192.0.0.192",
  "fd00:ec2::254",
  "fd00:ec2::23",
  "fd20:ce::254",
]);

const FORBIDDEN_RANGES = new Set(["linkLocal", "multicast", "broadcast"]);

/** Where an IPv4 address starts among the bytes of an IPv6 address that stands for it. */
const IPV4_OFFSETS: Record<string, number> = { ipv4Mapped: 12, rfc6145: 12, rfc6052: 12, "6to4": 2 };

/** Sorts an IP address. Whatever is not routed on the internet counts as private. */
export function kindOfAddress(address: string): AddressKind {
  let ip = ipaddr.parse(address);
  const offset = IPV4_OFFSETS[ip.range()];
  if (offset !== undefined) ip = ipaddr.fromByteArray(ip.toByteArray().slice(offset, offset + 4));
  if (FORBIDDEN_RANGES.has(ip.range()) || METADATA.has(ip.toString().replace(/%.*/, ""))) return "forbidden";
  return ip.range() === "unicast" ? "public" : "private";
}

/** Why `host`, which is or resolves to `address`, may not be called. Null when it may. */
export function addressFault(host: string, address: string, allowPrivate: boolean): Fault | null {
  const kind = kindOfAddress(address);
  if (kind === "public" || (kind === "private" && allowPrivate)) return null;
  return new Fault(
    "ADDRESS_BLOCKED",
    kind === "private"
      ? `${host} is a loopback or private address, which this server is set not to call. Use a public URL, or ask the operator to allow private addresses.`
      : `${host} is a link-local, multicast or cloud metadata address, which Proofrun never calls. Use another URL.`,
  );
}
