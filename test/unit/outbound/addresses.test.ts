import { expect, test } from "vitest";
import { addressFault, kindOfAddress } from "../../../server/platform/outbound/addresses.ts";

test.each([
  "169.254.169.254",
  "169.254.0.1",
  "fe80::1",
  "fe80::1%eth0",
  "::ffff:169.254.169.254",
  "::ffff:a9fe:a9fe",
  "64:ff9b::a9fe:a9fe",
  "2002:a9fe:a9fe::1",
  "fd00:ec2::254",
  "fd00:0ec2:0:0:0:0:0:0254",
  "100.100.100.200",
  "168.63.129.16",
  "224.0.0.1",
])("%s is refused even where private addresses are allowed", (address) => {
  expect(addressFault("host", address, true)).toMatchObject({ code: "ADDRESS_BLOCKED" });
});

test.each([
  "127.0.0.1",
  "127.9.9.9",
  "0.0.0.0",
  "10.1.2.3",
  "172.16.0.1",
  "192.168.1.1",
  "100.64.0.1",
  "::1",
  "::",
  "fd12::1",
  "::ffff:127.0.0.1",
  "::ffff:a00:1",
])("%s is refused unless private addresses are allowed", (address) => {
  expect(addressFault("host", address, false)).toMatchObject({ code: "ADDRESS_BLOCKED" });
  expect(addressFault("host", address, true)).toBeNull();
});

test.each(["8.8.8.8", "172.32.0.1", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::808:808"])(
  "%s is public",
  (address) => {
    expect(kindOfAddress(address)).toBe("public");
  },
);
