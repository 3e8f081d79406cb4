/** The parts that need Node. Nothing else in the package imports them, so they stay out of a browser's bundle. */

import type { Transport } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";

/** Use `new Client(grpc("HOST:PORT"))` to reach the server's gRPC port. An https:// prefix turns on TLS. */
export function grpc(address: string): Transport {
  return createGrpcTransport({ baseUrl: address.includes("://") ? address : `http://${address}` });
}
