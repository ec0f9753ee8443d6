import { z } from "zod";
import { demand, type SentImage } from "./model-protocol.ts";

const MEDIA_TYPES = ["image/jpeg", "image/png", "image/webp", "image/gif"];

export function fromBase64(data: unknown): SentImage {
  const wire = z.base64().min(1).safeParse(data).data;
  demand(wire, "The image is not valid base64 data.");
  return { wire, bytes: Buffer.from(wire, "base64") };
}

export function fromTyped(mediaType: unknown, data: unknown): SentImage {
  demand(MEDIA_TYPES.includes(String(mediaType)), `Unsupported media type of an image: '${mediaType}'.`);
  return fromBase64(data);
}

export function fromDataUrl(url: unknown): SentImage {
  const [, mediaType, data] = (typeof url === "string" && /^data:([^;,]*);base64,(.*)$/s.exec(url)) || [];
  demand(data !== undefined, "Invalid image URL: expected a base64 data URL.");
  return { ...fromTyped(mediaType, data), wire: String(url) };
}
