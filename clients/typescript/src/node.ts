/** What only Node can do. Nothing else in the package imports this, so a browser's bundle stays free of it. */

import type { Transport } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";

/** For `new Client(grpc("HOST:PORT"))`, on the server's gRPC port. An https:// prefix turns on TLS. */
export function grpc(address: string): Transport {
  return createGrpcTransport({ baseUrl: address.includes("://") ? address : `http://${address}` });
}
