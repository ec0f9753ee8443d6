// Both ends of a tunnel. E2B's proxy carries HTTP and WebSocket only, so a byte stream travels as binary messages.
// An empty message ends one direction, which a proxy would not pass on by itself.
import { randomBytes } from "node:crypto";
import { Duplex } from "node:stream";

const BINARY = 0x82;
const MASKED = 0x80;
const LENGTH_FOLLOWS = 126;
const MAX_PAYLOAD_BYTES = 0xffff;

/**
 * @param {Promise<Duplex>} upgraded A connection whose WebSocket handshake is over.
 * @param {"client" | "server"} side
 * @returns {Duplex}
 */
export function tunnel(upgraded, side) {
  /** @type {Duplex | undefined} */
  let socket;
  let unread = Buffer.alloc(0);
  let ended = false;
  const stream = new Duplex({
    construct(done) {
      upgraded.then((connection) => {
        socket = connection.on("data", receive).on("error", (error) => ended || stream.destroy(error));
        socket.on("end", cut).on("close", cut);
        done();
      }, done);
    },
    read: () => void socket?.resume(),
    write(chunk, _encoding, done) {
      const frames = [];
      for (let at = 0; at < chunk.length; at += MAX_PAYLOAD_BYTES) {
        frames.push(encode(chunk.subarray(at, at + MAX_PAYLOAD_BYTES), side));
      }
      socket?.write(Buffer.concat(frames), done);
    },
    final: (done) => void socket?.write(encode(Buffer.alloc(0), side), () => done()),
    destroy(error, done) {
      socket?.destroy();
      done(error);
    },
  });

  /** What has arrived whole can still be read. */
  function cut() {
    if (!ended) stream.destroy(new Error("The tunnel was cut."));
    else if (stream.readableEnded) stream.destroy();
    else stream.once("end", () => stream.destroy());
  }

  /** @type {(chunk: Buffer) => void} */
  function receive(chunk) {
    unread = Buffer.concat([unread, chunk]);
    for (let frame = decode(unread); frame && !ended; frame = decode(unread)) {
      if (unread[0] !== BINARY) return cut();
      unread = unread.subarray(frame.bytes);
      ended = frame.payload.length === 0;
      if (!stream.push(ended ? null : frame.payload) && !ended) socket?.pause();
    }
    if (ended) unread = Buffer.alloc(0);
  }

  return stream;
}

/** @type {(payload: Buffer, side: "client" | "server") => Buffer} */
function encode(payload, side) {
  const { length } = payload;
  const [size = 0, ...more] = length < LENGTH_FOLLOWS ? [length] : [LENGTH_FOLLOWS, length >> 8, length & 0xff];
  if (side === "server") return Buffer.concat([Buffer.from([BINARY, size, ...more]), payload]);
  const key = randomBytes(4);
  return Buffer.concat([Buffer.from([BINARY, size | MASKED, ...more]), key, mask(payload, key)]);
}

/** @type {(bytes: Buffer) => { payload: Uint8Array, bytes: number } | undefined} */
function decode(bytes) {
  const second = bytes[1] ?? 0;
  const keyAt = (second & ~MASKED) === LENGTH_FOLLOWS ? 4 : 2;
  const payloadAt = keyAt + (second & MASKED ? 4 : 0);
  if (bytes.length < payloadAt) return undefined;
  const end = payloadAt + (keyAt === 4 ? bytes.readUInt16BE(2) : second & ~MASKED);
  if (bytes.length < end) return undefined;
  const payload = bytes.subarray(payloadAt, end);
  return { payload: second & MASKED ? mask(payload, bytes.subarray(keyAt, payloadAt)) : payload, bytes: end };
}

/** @type {(payload: Buffer, key: Buffer) => Uint8Array} */
function mask(payload, key) {
  return payload.map((byte, index) => byte ^ (key[index % 4] ?? 0));
}
