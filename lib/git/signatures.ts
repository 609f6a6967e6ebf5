// SSH signatures of commits, as OpenSSH's PROTOCOL.sshsig defines them. Checked here and not by
// `git verify-commit`, which needs git and ssh-keygen and obeys the checking machine's settings.
import { createHash, createPublicKey, type JsonWebKey, verify } from "node:crypto";

const MAGIC = Buffer.from("SSHSIG");
const NAMESPACE = "git";
const CURVES: Record<string, { crv: string; hash: string }> = {
  nistp256: { crv: "P-256", hash: "sha256" },
  nistp384: { crv: "P-384", hash: "sha384" },
  nistp521: { crv: "P-521", hash: "sha512" },
};
const RSA_HASHES: Record<string, string> = { "rsa-sha2-256": "sha256", "rsa-sha2-512": "sha512" };

/** Reads SSH's length-prefixed fields in turn. */
class Fields {
  rest: Buffer;

  constructor(data: Buffer) {
    this.rest = data;
  }

  next(): Buffer {
    const end = 4 + this.rest.readUInt32BE();
    const field = this.rest.subarray(4, end);
    this.rest = this.rest.subarray(end);
    return field;
  }
}

function field(content: Buffer | string): Buffer {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(Buffer.byteLength(content));
  return Buffer.concat([length, Buffer.from(content)]);
}

const digest = (algorithm: string, data: Buffer): Buffer => createHash(algorithm).update(data).digest();

/** As `ssh-keygen -l` prints it. */
function fingerprint(key: Buffer): string {
  return `SHA256:${digest("sha256", key).toString("base64").replace(/=+$/, "")}`;
}

/** The fingerprint of the key in a line of a `.pub` or an allowed-signers file. */
export function fingerprintOf(line: string): string | undefined {
  const [, type = "", base64 = ""] = /(?:^|\s)((?:sk-)?(?:ssh|ecdsa)-\S+)\s+(AAAA[\w+/]+=*)(?:\s|$)/.exec(line) ?? [];
  const key = Buffer.from(base64, "base64");
  const start = field(type);
  return key.length > start.length && start.equals(key.subarray(0, start.length)) ? fingerprint(key) : undefined;
}

/** The fingerprint of the SSH key whose valid signature a commit carries, if it carries one. */
export function signerOf(oid: string, commit: Buffer): string | undefined {
  const text = commit.toString("latin1");
  const end = text.indexOf("\n\n") + 1;
  const headers = text.slice(0, end);
  const own = oid.length === 40 ? /^gpgsig ((?:.*\n )*.*)\n/m : /^gpgsig-sha256 ((?:.*\n )*.*)\n/m;
  const armoured = /^-----BEGIN SSH SIGNATURE-----([^-]+)-----END SSH SIGNATURE-----$/.exec(
    own.exec(headers)?.[1] ?? "",
  );
  if (!armoured) return undefined;
  const payload = headers.replace(/(?<=\n)gpgsig(?:-sha256)? (?:[^\n]*\n )*[^\n]*\n/g, "") + text.slice(end);
  try {
    return checkSignature(Buffer.from(armoured[1] as string, "base64"), Buffer.from(payload, "latin1"));
  } catch {
    // Cut short, or with a key that is no key.
    return undefined;
  }
}

function checkSignature(blob: Buffer, payload: Buffer): string | undefined {
  if (!blob.subarray(0, MAGIC.length).equals(MAGIC) || blob.readUInt32BE(MAGIC.length) !== 1) return undefined;
  const fields = new Fields(blob.subarray(MAGIC.length + 4));
  const [key, namespace, reserved] = [fields.next(), fields.next(), fields.next()];
  const hash = fields.next().toString();
  if (namespace.toString() !== NAMESPACE || !["sha256", "sha512"].includes(hash)) return undefined;
  const signed = Buffer.concat([MAGIC, ...[namespace, reserved, hash, digest(hash, payload)].map(field)]);
  return isSignedBy(new Fields(key), new Fields(fields.next()), signed) ? fingerprint(key) : undefined;
}

function isSignedBy(key: Fields, signature: Fields, data: Buffer): boolean {
  const type = key.next().toString();
  const algorithm = signature.next().toString();
  const bytes = signature.next();
  const encode = (number: Buffer): string => number.toString("base64url");
  const check = (hash: string | null, jwk: JsonWebKey, raw: Buffer): boolean => {
    // A hardware key signs its application, its flags and its counter too.
    const signed = type.startsWith("sk-")
      ? Buffer.concat([digest("sha256", key.next()), signature.rest, digest("sha256", data)])
      : data;
    return verify(hash, signed, { key: createPublicKey({ key: jwk, format: "jwk" }), dsaEncoding: "ieee-p1363" }, raw);
  };
  if (type === "ssh-rsa") {
    const hash = RSA_HASHES[algorithm];
    return hash !== undefined && check(hash, { kty: "RSA", e: encode(key.next()), n: encode(key.next()) }, bytes);
  }
  if (algorithm !== type) return false;
  if (/^(sk-)?ssh-ed25519(@openssh\.com)?$/.test(type))
    return check(null, { kty: "OKP", crv: "Ed25519", x: encode(key.next()) }, bytes);
  const curve = /^(sk-)?ecdsa-sha2-nistp\d+(@openssh\.com)?$/.test(type) && CURVES[key.next().toString()];
  if (!curve) return false;
  const point = key.next().subarray(1);
  const size = point.length / 2;
  const pair = new Fields(bytes);
  const padded = [pair.next(), pair.next()].map((number) =>
    Buffer.concat([Buffer.alloc(size), number]).subarray(-size),
  );
  const jwk = { kty: "EC", crv: curve.crv, x: encode(point.subarray(0, size)), y: encode(point.subarray(size)) };
  return check(curve.hash, jwk, Buffer.concat(padded));
}
